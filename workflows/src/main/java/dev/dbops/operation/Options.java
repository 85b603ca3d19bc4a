package dev.dbops.operation;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Holds;
import dev.dbops.time.Durations;
import dev.dbops.undo.Undoing;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to run an operation. Start from {@link #DEFAULT} and use the {@code with} methods: later releases add fields.
 *
 * @param timeout for the whole operation, counted from Creating, less any holds
 * @param memberTimeout for one member to come back
 * @param waitForState how long to wait for the cluster to allow the operation. By default only a state that passes by
 *     itself is waited out, for five minutes.
 * @param pickUpWithin the request is refused if no worker takes it up in this time
 * @param reason why it was asked for, for the history
 * @param accept the codes of hazards that are not to stop the operation, such as data-loss
 * @param requirePoolerHold whether to fail, and not go on with a warning, where PgBouncer's clients cannot be held
 * @param backupFirst whether to run the cluster's own backup, and wait for it, before the first step
 */
public record Options(
        Duration timeout,
        Duration memberTimeout,
        @Nullable Duration waitForState,
        @Nullable Duration pickUpWithin,
        boolean dryRun,
        Holds holds,
        @Nullable String reason,
        @Nullable Undoing undoes,
        // Left out when empty, since a 0.1.0 worker refuses a field that it does not know.
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> accept,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean requirePoolerHold,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean backupFirst) {
    private static final Duration TIMEOUT = Duration.ofMinutes(30);
    private static final Duration MEMBER_TIMEOUT = Duration.ofMinutes(5);
    private static final int LONGEST_REASON = 500;

    public static final Options DEFAULT =
            new Options(TIMEOUT, MEMBER_TIMEOUT, null, null, false, Holds.NONE, null, null);

    public Options {
        timeout = requireNonNullElse(timeout, TIMEOUT);
        memberTimeout = requireNonNullElse(memberTimeout, MEMBER_TIMEOUT);
        holds = requireNonNullElse(holds, Holds.NONE);
        accept = accept == null ? List.of() : accept.stream().distinct().toList();
        Durations.requireSpan("the timeout", timeout);
        Durations.requireSpan("the member timeout", memberTimeout);
        Durations.requireSpan("the wait for a state", waitForState);
        Durations.requireSpan("the time to pick the request up", pickUpWithin);
        if (reason != null && reason.length() > LONGEST_REASON) {
            throw new Refusal("the reason may have at most " + LONGEST_REASON + " characters");
        }
    }

    /** Accepts no hazard. */
    public Options(
            Duration timeout,
            Duration memberTimeout,
            @Nullable Duration waitForState,
            @Nullable Duration pickUpWithin,
            boolean dryRun,
            Holds holds,
            @Nullable String reason,
            @Nullable Undoing undoes) {
        this(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                List.of(),
                false,
                false);
    }

    /** Refuses a code that is none. See {@link dev.dbops.temporal.Request#validate}. */
    public void validate() {
        for (String code : accept) {
            if (code == null || !HazardCode.refusing().contains(code)) {
                throw new Refusal("there is no hazard '" + code + "' to accept; choose from "
                        + Names.list(HazardCode.refusing()));
            }
        }
    }

    public Options withAccept(List<String> accept) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }

    public Options withBackupFirst(boolean backupFirst) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }

    public Options withTimeout(Duration timeout) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }

    public Options withMemberTimeout(Duration memberTimeout) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }

    public Options withWaitForState(@Nullable Duration waitForState) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }

    public Options withPickUpWithin(@Nullable Duration pickUpWithin) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }

    public Options withDryRun(boolean dryRun) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }

    public Options withHolds(Holds holds) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }

    public Options withReason(@Nullable String reason) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }

    public Options withUndoes(@Nullable Undoing undoes) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }

    public Options withRequirePoolerHold(boolean requirePoolerHold) {
        return new Options(
                timeout,
                memberTimeout,
                waitForState,
                pickUpWithin,
                dryRun,
                holds,
                reason,
                undoes,
                accept,
                requirePoolerHold,
                backupFirst);
    }
}
