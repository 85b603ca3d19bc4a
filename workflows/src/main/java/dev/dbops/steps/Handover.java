package dev.dbops.steps;

import dev.dbops.cluster.PodId;
import java.time.Duration;
import java.util.List;

/**
 * The old and new primary of a switchover. The workflow chooses them once, so that a retry cannot pick a different candidate.
 *
 * @param followers the members that were replicating before, and so must replicate from the new primary
 */
public record Handover(PodId from, PodId to, List<String> followers, long maxLag) {
    /** The extra time, beyond the user's timeouts, to wait for a switchover that has left the database without a primary. */
    public static final Duration TIME_TO_FINISH = Duration.ofMinutes(15);

    /** The maximum number of attempts at a switchover that keeps failing with transient errors. */
    public static final int ATTEMPTS = 3;

    public boolean needed() {
        return !from.equals(to);
    }
}
