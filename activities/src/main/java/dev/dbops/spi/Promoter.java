package dev.dbops.spi;

import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.steps.Handover;
import java.time.Duration;
import java.util.Optional;

/** Performs a switchover: moves the primary role to a replica. */
public interface Promoter {
    /** For a component that has no primary, or whose primary dbops cannot identify. */
    Promoter NONE = (state, handover, key, limit) -> {
        throw new PermanentFailure(state.component() + " has no primary that dbops can move");
    };

    /** Why a switchover is never possible, however healthy the members are. */
    default Optional<Obstacle> handoverObstacle() {
        return Optional.empty();
    }

    /**
     * Starts the switchover. The caller has just seen the candidate caught up, and afterwards checks the result with
     * {@link Engine#observe}, so returning does not imply success. Throws a permanent failure if it is certain to fail.
     *
     * @param key an idempotency key, the same for every attempt at this switchover
     */
    void handOver(ComponentState state, Handover handover, String key, Duration limit);

    /** Whether the primary can currently step down only by leaving replication until its pod is replaced. */
    default boolean leavesWhenHandingOver(ComponentState state) {
        return false;
    }

    /** Whether the database's usual switchover loses writes, so that an operator's script must not be used for it. */
    default boolean needsOwnHandover() {
        return false;
    }

    /** Whether the key makes a repeated call safe during a switchover. If not, a retry first waits for the result. */
    default boolean handsOverOncePerKey() {
        return false;
    }

    /** Waits for any background work that {@link #handOver} started, such as a Job. */
    default void followHandover(ComponentState state, String key, Duration limit) {}

    /** Cleans up after any switchover, including one whose operation was terminated. */
    default void cleanUp(ComponentState state) {}
}
