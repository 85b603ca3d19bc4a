package dev.dbops.clients;

import dev.dbops.plan.StepContext;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of pausing PgBouncer for a switchover.
 *
 * @param stall the longest pause of any PgBouncer pod, by that pod's clock; null if none was paused
 * @param postponed why the switchover was postponed, if it was; PgBouncer has then been resumed
 */
public record PauseResult(
        @Nullable Duration stall,
        List<String> warnings,
        @Nullable String postponed) {
    public PauseResult postponedBecause(String obstacle) {
        return new PauseResult(stall, warnings, obstacle);
    }

    public static String notHeld(String obstacle) {
        return "PgBouncer is not paused while the primary is unavailable, so clients may get errors: " + obstacle;
    }

    /** Accepts null, which is what the activity returned in earlier releases. */
    public static void report(@Nullable PauseResult held, StepContext context) {
        if (held != null) {
            held.warnings.forEach(context::warn);
            if (held.stall != null) {
                context.reportStall(held.stall);
            }
        }
    }
}
