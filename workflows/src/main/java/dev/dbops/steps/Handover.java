package dev.dbops.steps;

import dev.dbops.cluster.PodId;
import java.time.Duration;
import java.util.List;

/**
 * A switchover. The workflow decides it once, so that no retry can choose another candidate.
 *
 * @param followers the members that were replicating before, and so must replicate from the new primary
 */
public record Handover(PodId from, PodId to, List<String> followers, long maxLag) {
    /** How long to keep waiting, beyond the user's timeouts, for a switchover that has left no primary. */
    public static final Duration TIME_TO_FINISH = Duration.ofMinutes(15);

    /** How many times a switchover is tried while transient errors prevent it. */
    public static final int ATTEMPTS = 3;

    public boolean needed() {
        return !from.equals(to);
    }
}
