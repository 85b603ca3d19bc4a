package dev.dbops.spi;

import dev.dbops.attempt.Finding;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A backup mechanism that the cluster already has, such as a CronJob. Creating an instance makes no API request. */
public interface BackupMethod {
    /** Returns the backup method's name for use in messages, such as "CronJob pg-dump". */
    String title();

    /** Throws a Refusal if this method cannot start a backup. */
    void check();

    /** Returns a description of how a backup would block the database's writes, or empty if it would not block them. */
    default Optional<String> outage() {
        return Optional.empty();
    }

    /** Returns the name of a backup that is in progress, whoever started it, such as "Job pg-dump-29012345", or empty if none. */
    Optional<String> running();

    /** Returns a name that no earlier backup had. {@code revision} changes with each backup that dbops has seen end. */
    String nextName(String revision);

    /** Returns when the last backup completed, whoever started it, as far as Kubernetes still shows that. */
    Optional<Instant> lastCompleted();

    /** Whether the backup can be found again by the name that {@link #start} was given. */
    default boolean keepsName() {
        return true;
    }

    /** Starts a backup. Throws Kubernetes' conflict error if one with this name exists. */
    void start(String name);

    /** Returns the backup's kind and name if it has completed, or "not yet" if it is still running. Throws if it has failed. */
    Finding<String> outcome(String name);

    /** Returns the Kubernetes objects to watch while waiting for a backup to finish. */
    List<Watchable<? extends HasMetadata>> watched();
}
