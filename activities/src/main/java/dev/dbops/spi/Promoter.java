package dev.dbops.spi;

import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.steps.Handover;
import java.time.Duration;
import java.util.Optional;

/** How a database moves its primary. Any method may be called again after a fault. */
public interface Promoter {
    /** For a component that has no primary, or one that dbops cannot find. */
    Promoter NONE = (state, handover, key, limit) -> {
        throw new PermanentFailure(state.component() + " has no primary that dbops can move");
    };

    /** Why the primary can never be moved, whatever the members' health. */
    default Optional<Obstacle> handoverObstacle() {
        return Optional.empty();
    }

    /**
     * Asks the database to move its primary; the candidate has just been seen caught up. Returning does not claim that it
     * worked: the outcome is judged by observing. Throws a permanent failure where it is certain that it will not.
     *
     * @param key the same for every attempt at this handover
     */
    void handOver(ComponentState state, Handover handover, String key, Duration limit);

    /** Whether the primary, as things stand, can give up its role only by leaving replication until its pod is replaced. */
    default boolean leavesWhenHandingOver(ComponentState state) {
        return false;
    }

    /** Whether the database's usual way to move its primary loses writes, so that an operator's script is not to be used for it. */
    default boolean needsOwnHandover() {
        return false;
    }

    /** Whether the key makes a second call harmless while the first is still at work. If not, a retry first waits and sees. */
    default boolean handsOverOncePerKey() {
        return false;
    }

    /** Waits for work that {@link #handOver} set going, such as a Job, if it was ever started. */
    default void followHandover(ComponentState state, String key, Duration limit) {}

    /** Removes or puts back whatever any handover left, including that of a terminated operation. */
    default void cleanUp(ComponentState state) {}
}
