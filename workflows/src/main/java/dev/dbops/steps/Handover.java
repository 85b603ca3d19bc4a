package dev.dbops.steps;

import dev.dbops.cluster.PodId;
import java.time.Duration;
import java.util.List;

/**
 * A handover, decided once in the workflow, so that no retry can choose differently.
 *
 * @param followers the members that must follow the new primary: those that took part in replication before
 */
public record Handover(PodId from, PodId to, List<String> followers, long maxLag) {
    /** How long one that has left no primary is followed, beyond the user's limits. */
    public static final Duration TIME_TO_FINISH = Duration.ofMinutes(15);

    /** How often it is tried while something that may pass keeps the primary where it is. */
    public static final int ATTEMPTS = 3;

    public boolean needed() {
        return !from.equals(to);
    }
}
