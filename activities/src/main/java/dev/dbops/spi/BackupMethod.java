package dev.dbops.spi;

import dev.dbops.attempt.Finding;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.List;
import java.util.Optional;

/** A backup mechanism that the cluster already has, such as a CronJob. Creating an instance makes no API request. */
public interface BackupMethod {
    /** The name to show, such as "CronJob pg-dump". */
    String title();

    /** Refuses if no backup could be started. */
    void check();

    /** How a backup would block writes, as a complete clause. Empty if it would not. */
    default Optional<String> outage() {
        return Optional.empty();
    }

    /** A backup that is in progress, whoever started it, such as "Job pg-dump-29012345". */
    Optional<String> running();

    /** An unused name for the next backup. */
    String nextName();

    /** Starts a backup. Throws Kubernetes' conflict error if one with this name exists. */
    void start(String name);

    /** The backup's kind and name, once it has completed. Throws if it has failed. */
    Finding<String> outcome(String name);

    /** The objects to watch for a change in {@link #outcome}. */
    List<Watchable<? extends HasMetadata>> watched();
}
