package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.StopRecord;
import dev.dbops.component.ComponentState;
import java.util.List;
import java.util.Optional;

/** Extra work that a database needs before its members stop, and while they come back. */
public interface RestartHooks {
    RestartHooks NONE = new RestartHooks() {};

    /** Called just before all members, or the only one, are stopped. Best effort: a stop must work from any state. */
    default void beforeStopping(ComponentState state) {}

    /** What starting the component would lose, given its stop record and the currently stored settings. */
    default List<Hazard> startHazards(ComponentState state, StopRecord stop) {
        return List.of();
    }

    /** Whether the stopped members will need {@link #rejoin} to bootstrap their group at the next start. */
    default boolean needsBootstrap(ComponentState state) {
        return false;
    }

    /**
     * Called at every poll while these members are awaited, to join those that do not rejoin replication by themselves.
     * Returns what it is waiting for before it can act, if anything.
     */
    default Optional<Pending> rejoin(ComponentState state, Component seen, List<String> members) {
        return Optional.empty();
    }

    /** Called while these new pods are Ready but not yet healthy, to prompt a database that is slow to notice them. */
    default void speedUpRejoin(ComponentState state, List<String> members) {}

    /** Makes the database forget the old pods. Called once the new ones are healthy, until it returns empty. */
    default Optional<Pending> afterReplacing(ComponentState state) {
        return Optional.empty();
    }
}
