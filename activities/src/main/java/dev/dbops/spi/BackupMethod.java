package dev.dbops.spi;

import dev.dbops.attempt.Finding;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.List;
import java.util.Optional;

/** A way to back a cluster up that it already has. One is made for each activity, with no request. */
public interface BackupMethod {
    /** Such as "CronJob pg-dump". */
    String title();

    /** Refuses if none could be started. */
    void check();

    /** How taking one would keep clients from writing, as a whole clause, if it would. */
    default Optional<String> outage() {
        return Optional.empty();
    }

    /** One that is under way, whoever started it, such as "Job pg-dump-29012345". */
    Optional<String> running();

    /** For the next one. No backup has it yet. */
    String nextName();

    /** Creates it, or fails as Kubernetes does if it exists. */
    void start(String name);

    /** Finds its kind and name once it has completed, and fails if it has failed. */
    Finding<String> outcome(String name);

    List<Watchable<? extends HasMetadata>> watched();
}
