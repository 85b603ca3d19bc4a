package dev.dbops.operation;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to run an operation. Start from {@link #DEFAULT} and use the {@code with} methods: later releases add fields.
 *
 * @param timeout for the whole operation, counted from Creating
 * @param memberTimeout for one member to come back
 * @param waitForState how long to wait for the cluster to allow the operation. By default only a state that passes by
 *     itself is waited out, for five minutes.
 * @param pickUpWithin the request is refused if no worker takes it up in this time
 */
public record Options(
        Duration timeout,
        Duration memberTimeout,
        @Nullable Duration waitForState,
        @Nullable Duration pickUpWithin,
        boolean dryRun) {

    private static final Duration TIMEOUT = Duration.ofMinutes(30);
    private static final Duration MEMBER_TIMEOUT = Duration.ofMinutes(5);
    private static final Duration LONGEST = Duration.ofDays(30);

    public static final Options DEFAULT = new Options(TIMEOUT, MEMBER_TIMEOUT, null, null, false);

    public Options {
        timeout = requireNonNullElse(timeout, TIMEOUT);
        memberTimeout = requireNonNullElse(memberTimeout, MEMBER_TIMEOUT);
        requireSpan("the timeout", timeout);
        requireSpan("the member timeout", memberTimeout);
        requireSpan("the wait for a state", waitForState);
        requireSpan("the time to pick the request up", pickUpWithin);
    }

    public Options withTimeout(Duration timeout) {
        return new Options(timeout, memberTimeout, waitForState, pickUpWithin, dryRun);
    }

    public Options withMemberTimeout(Duration memberTimeout) {
        return new Options(timeout, memberTimeout, waitForState, pickUpWithin, dryRun);
    }

    public Options withWaitForState(@Nullable Duration waitForState) {
        return new Options(timeout, memberTimeout, waitForState, pickUpWithin, dryRun);
    }

    public Options withPickUpWithin(@Nullable Duration pickUpWithin) {
        return new Options(timeout, memberTimeout, waitForState, pickUpWithin, dryRun);
    }

    public Options withDryRun(boolean dryRun) {
        return new Options(timeout, memberTimeout, waitForState, pickUpWithin, dryRun);
    }

    private static void requireSpan(String what, @Nullable Duration span) {
        if (span != null && (span.compareTo(Duration.ofSeconds(1)) < 0 || span.compareTo(LONGEST) > 0)) {
            throw new Refusal(what + " must be between 1s and 30d");
        }
    }
}
