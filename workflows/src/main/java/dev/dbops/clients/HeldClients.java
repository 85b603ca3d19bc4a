package dev.dbops.clients;

import dev.dbops.plan.StepContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What came of holding a pooler's clients.
 *
 * @param stall the longest that any pod kept them waiting, by its own clock; null where none did
 * @param postponed why the primary was left as it is for now, if it was; no client is held any more
 */
public record HeldClients(
        @Nullable Duration stall,
        List<String> warnings,
        @Nullable String postponed) {
    public HeldClients postponedBecause(String obstacle) {
        return new HeldClients(stall, warnings, obstacle);
    }

    public static String notHeld(String obstacle) {
        return "clients are not held while the primary is away, and may get errors: " + obstacle;
    }

    /** Takes null from an activity that an earlier release ran. */
    public static void report(@Nullable HeldClients held, StepContext context) {
        if (held != null) {
            held.warnings.forEach(context::warn);
            Optional.ofNullable(held.stall).ifPresent(context::reportStall);
        }
    }
}
