package dev.dbops.spi;

import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.steps.Handover;
import java.time.Duration;
import java.util.Optional;

/** Performs a switchover: moves the primary role to a replica. */
public interface Promoter {
    /** A promoter that always fails, for a component that has no primary or whose primary dbops cannot identify. */
    Promoter NONE = (state, handover, key, limit) -> {
        throw new PermanentFailure(
                state.component() + " has no primary that dbops can move, so a switchover is not possible");
    };

    /** Returns the reason that a switchover is never possible, however healthy the members are, or empty if it is possible. */
    default Optional<Obstacle> handoverObstacle() {
        return Optional.empty();
    }

    /**
     * Starts the switchover. Returning does not imply success: the caller checks the result with {@link Engine#observe}. The caller has just
     * checked that the candidate is caught up. Throws a PermanentFailure if a retry cannot help.
     *
     * @param key an idempotency key, the same for every attempt at this switchover
     */
    void handOver(ComponentState state, Handover handover, String key, Duration limit);

    /** Whether the primary can step down only by leaving replication until its pod is replaced, as MySQL's must during an upgrade. */
    default boolean leavesWhenHandingOver(ComponentState state) {
        return false;
    }

    /** Whether dbops must run the switchover itself instead of asking the operator, because the database's usual method loses writes. */
    default boolean needsOwnHandover() {
        return false;
    }

    /** Whether {@link #handOver} is safe to call again with the same key. If not, a retry first waits for the first call's outcome. */
    default boolean handsOverOncePerKey() {
        return false;
    }

    /** Waits for any background work that {@link #handOver} started, such as a Job. */
    default void followHandover(ComponentState state, String key, Duration limit) {}

    /** Cleans up after any switchover, including one whose operation was terminated. */
    default void cleanUp(ComponentState state) {}
}
