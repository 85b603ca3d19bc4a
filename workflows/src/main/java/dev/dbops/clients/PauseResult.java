package dev.dbops.clients;

import dev.dbops.plan.StepContext;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of pausing PgBouncer for a switchover.
 *
 * @param stall the longest time that any PgBouncer pod was paused, as measured in that pod; null if none was paused
 * @param postponed why dbops resumed PgBouncer without switching over, or null if the switchover went ahead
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

    /** Adds the PgBouncer pause's duration and warnings to the operation's status. The result is null in older dbops releases' histories. */
    public static void report(@Nullable PauseResult held, StepContext context) {
        if (held != null) {
            held.warnings.forEach(context::warn);
            if (held.stall != null) {
                context.reportStall(held.stall);
            }
        }
    }
}
