package dev.dbops.hold;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The options that delay an operation: an approval, a start time or a maintenance window. Start from {@link #NONE} and use the {@code with}
 * methods.
 *
 * @param approvalTimeout how long to wait for an approval before the operation fails
 * @param at the earliest time at which the operation may start
 * @param window a maintenance window to use instead of the cluster's dbops.dev/window annotation
 * @param now whether to ignore the cluster's dbops.dev/window annotation
 * @param maxDelay how late an operation with a start time or a schedule may still start, after an outage
 */
public record Holds(
        @Nullable ApprovalPoint approval,
        Duration approvalTimeout,
        @Nullable Instant at,
        @Nullable Window window,
        boolean now,
        Duration maxDelay) {

    private static final Duration APPROVAL_TIMEOUT = Duration.ofHours(24);
    private static final Duration MAX_DELAY = Duration.ofMinutes(10);

    public static final Holds NONE = new Holds(null, APPROVAL_TIMEOUT, null, null, false, MAX_DELAY);

    public Holds {
        approvalTimeout = requireNonNullElse(approvalTimeout, APPROVAL_TIMEOUT);
        maxDelay = requireNonNullElse(maxDelay, MAX_DELAY);
        Durations.requireSpan("--approval-timeout", approvalTimeout);
        Durations.requireSpan("--max-delay", maxDelay);
        if (now && window != null) {
            throw new Refusal(
                    "give either --now or --window, not both: --now ignores maintenance windows, and --window waits for one");
        }
        if (at != null && (at.isBefore(Instant.EPOCH) || at.isAfter(Instant.parse("2200-01-01T00:00:00Z")))) {
            throw new Refusal("the time " + at + " is out of range; write it like 2030-01-05T02:00:00Z");
        }
    }

    public Holds withApproval(@Nullable ApprovalPoint approval) {
        return new Holds(approval, approvalTimeout, at, window, now, maxDelay);
    }

    public Holds withApprovalTimeout(Duration approvalTimeout) {
        return new Holds(approval, approvalTimeout, at, window, now, maxDelay);
    }

    public Holds withAt(@Nullable Instant at) {
        return new Holds(approval, approvalTimeout, at, window, now, maxDelay);
    }

    public Holds withWindow(@Nullable Window window) {
        return new Holds(approval, approvalTimeout, at, window, now, maxDelay);
    }

    public Holds withNow(boolean now) {
        return new Holds(approval, approvalTimeout, at, window, now, maxDelay);
    }

    public Holds withMaxDelay(Duration maxDelay) {
        return new Holds(approval, approvalTimeout, at, window, now, maxDelay);
    }
}
