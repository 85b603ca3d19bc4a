package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.StopRecord;
import dev.dbops.component.ComponentState;
import java.util.List;
import java.util.Optional;

/** What a database needs before its members stop, and as they come back. */
public interface RestartHooks {
    RestartHooks NONE = new RestartHooks() {};

    /** Called just before every member is told to stop, be that a lone one. A stop runs from any state, so this must not insist. */
    default void beforeStopping(ComponentState state) {}

    /** What a start would lose, by the stop's record and the settings as they are stored now. */
    default List<Hazard> startHazards(ComponentState state, StopRecord stop) {
        return List.of();
    }

    /** Whether the stopped members will need {@link #rejoin} to bootstrap their group at the next start. */
    default boolean needsBootstrap(ComponentState state) {
        return false;
    }

    /**
     * Called at each look while these members are awaited, for a database whose members do not take up their part by themselves.
     * Returns what keeps it from helping them, if anything does.
     */
    default Optional<Pending> rejoin(ComponentState state, Component seen, List<String> members) {
        return Optional.empty();
    }

    /** Called while these new pods are Ready but not yet healthy, for a database that would be slow to notice them. */
    default void hastenReturn(ComponentState state, List<String> members) {}

    /** Like {@link Scaler#afterScaling}, once replaced pods are healthy: for a database that would go on counting the old ones. */
    default Optional<Pending> afterReplacing(ComponentState state) {
        return Optional.empty();
    }
}
