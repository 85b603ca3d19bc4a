package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.StopRecord;
import dev.dbops.component.ComponentState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;

/** Extra work that a database needs before its members stop, and while they come back. */
public interface RestartHooks {
    RestartHooks NONE = new RestartHooks() {};

    /** Called just before the last running members are stopped. Best effort, because a stop must work even on a broken database. */
    default void beforeStopping(ComponentState state) {}

    /** Called shortly before these pods are replaced, to shorten their shutdown, for example with a checkpoint. Best effort. */
    default void beforeReplacing(ComponentState state, List<Pod> pods) {}

    /** Returns the risks of starting the stopped component, by comparing what was recorded at its stop with its current settings. */
    default List<Hazard> startHazards(ComponentState state, StopRecord stop) {
        return List.of();
    }

    /** Whether {@link #rejoin} must bootstrap replication when the stopped members next start, as for MySQL Group Replication. */
    default boolean needsBootstrap(ComponentState state) {
        return false;
    }

    /**
     * Makes restarted members rejoin replication if they do not do so by themselves. Called at every poll while dbops waits for them.
     * Returns the reason that they cannot be joined yet, or empty if there is none.
     */
    default Optional<Pending> rejoin(ComponentState state, Component seen, List<String> members) {
        return Optional.empty();
    }

    /** Called while these new pods are Ready but not yet healthy, to prompt a database that is slow to notice them. */
    default void speedUpRejoin(ComponentState state, List<String> members) {}

    /** Makes the database forget the replaced pods. Called once the new pods are healthy, and repeated until it returns empty. */
    default Optional<Pending> afterReplacing(ComponentState state) {
        return Optional.empty();
    }

    /**
     * Called before someone else evicts the primary while a replica is away. Keeps that replica from being promoted with stale data,
     * should it come back before the primary does. A failure delays the eviction.
     */
    default void barStaleReplicas(ComponentState state, Pod primary) {}
}
