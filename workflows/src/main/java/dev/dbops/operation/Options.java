package dev.dbops.operation;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Holds;
import dev.dbops.time.Durations;
import dev.dbops.undo.Undoing;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The options that all operations share. Start from {@link #DEFAULT} and use the {@code with} methods, because later releases add fields.
 *
 * @param timeout the limit for the whole operation from planning on, excluding waits for approvals, maintenance windows and backups
 * @param memberTimeout how long to wait for one member to become healthy again
 * @param waitForState how long to wait for the cluster to reach a state that allows the operation. By default, dbops waits five minutes, and
 *     only if the cluster is in a transient state.
 * @param pickUpWithin the request is refused if no worker picks it up in this time
 * @param reason the user's reason for the operation, shown by 'dbops list'
 * @param accept the codes of the hazards that the user accepts, such as data-loss
 * @param requirePoolerHold whether to fail, instead of only warning, if PgBouncer cannot be paused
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
        List<String> accept,
        boolean requirePoolerHold,
        boolean backupFirst) {
    private static final Duration TIMEOUT = Duration.ofMinutes(30);
    private static final Duration MEMBER_TIMEOUT = Duration.ofMinutes(5);
    private static final int LONGEST_REASON = 500;

    public static final Options DEFAULT =
            new Options(TIMEOUT, MEMBER_TIMEOUT, null, null, false, Holds.NONE, null, null, List.of(), false, false);

    public Options {
        timeout = requireNonNullElse(timeout, TIMEOUT);
        memberTimeout = requireNonNullElse(memberTimeout, MEMBER_TIMEOUT);
        holds = requireNonNullElse(holds, Holds.NONE);
        accept = accept == null ? List.of() : accept.stream().distinct().toList();
        Durations.requireSpan("--timeout", timeout);
        Durations.requireSpan("--member-timeout", memberTimeout);
        Durations.requireSpan("--wait-for-state", waitForState);
        Durations.requireSpan("the request's field options.pickUpWithin", pickUpWithin);
        if (reason != null && reason.length() > LONGEST_REASON) {
            throw new Refusal("--reason may have at most " + LONGEST_REASON + " characters");
        }
    }

    public static Options orDefault(@Nullable Options options) {
        return requireNonNullElse(options, DEFAULT);
    }

    /** Refuses the request if {@code accept} contains an unknown hazard code. */
    public void validate() {
        for (String code : accept) {
            if (code == null || !HazardCode.refusing().contains(code)) {
                throw new Refusal("there is no hazard '" + code + "' to accept; choose from "
                        + Names.list(HazardCode.refusing()));
            }
        }
    }

    public Options withAccept(List<String> accept) {
        return copy(copy -> copy.accept = accept);
    }

    public Options withBackupFirst(boolean backupFirst) {
        return copy(copy -> copy.backupFirst = backupFirst);
    }

    public Options withTimeout(Duration timeout) {
        return copy(copy -> copy.timeout = timeout);
    }

    public Options withMemberTimeout(Duration memberTimeout) {
        return copy(copy -> copy.memberTimeout = memberTimeout);
    }

    public Options withWaitForState(@Nullable Duration waitForState) {
        return copy(copy -> copy.waitForState = waitForState);
    }

    public Options withPickUpWithin(@Nullable Duration pickUpWithin) {
        return copy(copy -> copy.pickUpWithin = pickUpWithin);
    }

    public Options withDryRun(boolean dryRun) {
        return copy(copy -> copy.dryRun = dryRun);
    }

    public Options withHolds(Holds holds) {
        return copy(copy -> copy.holds = holds);
    }

    public Options withReason(@Nullable String reason) {
        return copy(copy -> copy.reason = reason);
    }

    public Options withUndoes(@Nullable Undoing undoes) {
        return copy(copy -> copy.undoes = undoes);
    }

    public Options withRequirePoolerHold(boolean requirePoolerHold) {
        return copy(copy -> copy.requirePoolerHold = requirePoolerHold);
    }

    private Options copy(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return new Options(
                copy.timeout,
                copy.memberTimeout,
                copy.waitForState,
                copy.pickUpWithin,
                copy.dryRun,
                copy.holds,
                copy.reason,
                copy.undoes,
                copy.accept,
                copy.requirePoolerHold,
                copy.backupFirst);
    }

    private final class Copy {
        private Duration timeout = timeout();
        private Duration memberTimeout = memberTimeout();
        private @Nullable Duration waitForState = waitForState();
        private @Nullable Duration pickUpWithin = pickUpWithin();
        private boolean dryRun = dryRun();
        private Holds holds = holds();
        private @Nullable String reason = reason();
        private @Nullable Undoing undoes = undoes();
        private List<String> accept = accept();
        private boolean requirePoolerHold = requirePoolerHold();
        private boolean backupFirst = backupFirst();
    }
}
