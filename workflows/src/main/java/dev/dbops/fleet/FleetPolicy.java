package dev.dbops.fleet;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import dev.dbops.time.Durations;
import java.time.Duration;

/**
 * The canaries, parallelism and failure limit of a fleet run.
 *
 * @param canary how many clusters go first, and must all succeed and still be healthy after the soak
 * @param parallel how many run at a time
 * @param maxFailures how many of the others may fail before it halts
 */
public record FleetPolicy(int canary, int parallel, int maxFailures, Duration soak) {
    public static final FleetPolicy ONE_BY_ONE = new FleetPolicy(0, 1, 0, Duration.ZERO);

    /** One worker has this many activity slots, so more at a time would only wait, and spend their timeouts. */
    private static final int MOST_AT_A_TIME = 200;

    public FleetPolicy {
        soak = requireNonNullElse(soak, Duration.ZERO);
        if (canary < 0 || maxFailures < 0 || parallel < 1) {
            throw new Refusal("--canary and --max-failures must be 0 or more, and --parallel 1 or more");
        }
        if (!soak.isZero()) {
            Durations.requireSpan("the soak", soak);
            if (canary == 0) {
                throw new Refusal("--soak is the time for which canaries must stay healthy; give --canary 1 or more");
            }
        }
    }

    public int atATime() {
        return Math.min(parallel, MOST_AT_A_TIME);
    }
}
