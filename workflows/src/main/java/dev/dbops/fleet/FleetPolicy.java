package dev.dbops.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import dev.dbops.time.Durations;
import java.time.Duration;

/**
 * Controls how fast 'dbops fleet' runs an operation across many clusters, and when it gives up.
 *
 * @param canary how many clusters go first; all of them must succeed, and still be healthy after the {@code soak} time
 * @param parallel how many clusters are operated on at a time
 * @param maxFailures how many clusters, other than canaries, may fail before no more are started
 */
public record FleetPolicy(int canary, int parallel, int maxFailures, Duration soak) {
    public static final FleetPolicy ONE_BY_ONE = new FleetPolicy(0, 1, 0, Duration.ZERO);

    /** The cap on --parallel. A worker has this many activity slots, so further operations would only wait and use up their timeouts. */
    private static final int MOST_AT_A_TIME = 200;

    public FleetPolicy {
        soak = requireNonNullElse(soak, Duration.ZERO);
        if (canary < 0 || maxFailures < 0 || parallel < 1) {
            throw new Refusal("--canary and --max-failures must be 0 or more, and --parallel 1 or more");
        }
        if (!soak.isZero()) {
            Durations.requireSpan("--soak", soak);
            if (canary == 0) {
                throw new Refusal(
                        "--soak needs --canary 1 or more, because it is the time for which the first (canary) clusters must stay healthy");
            }
        }
    }

    public int atATime() {
        return Math.min(parallel, MOST_AT_A_TIME);
    }
}
