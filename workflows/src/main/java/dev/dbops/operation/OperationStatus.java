package dev.dbops.operation;

import dev.dbops.cluster.Hazard;
import dev.dbops.hold.Approval;
import dev.dbops.hold.Hold;
import dev.dbops.identity.User;
import dev.dbops.undo.Change;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operation's status, as returned by the workflow and its status query, and as printed by -o json.
 *
 * @param progress the number of finished steps and of planned steps, such as "2/5"
 * @param steps any repair steps, then the planned steps, then any rollback steps
 * @param leftovers the changes that a failed or cancelled operation did not roll back
 * @param accepted whether the request has been validated and queued
 * @param refused whether the operation was refused before anything changed
 * @param server the Kubernetes API server that the worker uses
 * @param lastConfiguration the components as they were before the first change
 * @param changes the old and new values of the fields that were changed, which 'dbops undo' uses
 * @param hold the approval, start time or maintenance window that the operation is waiting for, if any
 * @param undoes the id of the operation that this one undoes
 * @param hazards the risks found in the plan, including any for which the operation was refused
 * @param databaseState null until the operation ends, and for operations that ended under dbops 0.1.0 or 0.2.0
 * @param requesterVerified whether Kubernetes authenticated {@code requestedBy}; otherwise it is only what a Temporal client claimed
 * @param cancellerVerified the same for {@code cancelledBy}
 * @param overrides the safeguards that the request sets aside: "accept CODE" for each hazard, and "ignore-window"
 * @param restored the result of a restore or a drill, once it has passed
 */
public record OperationStatus(
        String id,
        OperationType type,
        String namespace,
        String cluster,
        Phase phase,
        String progress,
        String message,
        List<StepStatus> steps,
        List<String> warnings,
        List<String> leftovers,
        boolean accepted,
        boolean refused,
        boolean dryRun,
        @Nullable String server,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        List<SavedComponent> lastConfiguration,
        List<Change> changes,
        @Nullable Hold hold,
        List<Approval> approvals,
        @Nullable String requestedBy,
        @Nullable String reason,
        @Nullable String schedule,
        @Nullable String fleet,
        @Nullable String undoes,
        List<Hazard> hazards,
        @Nullable FinalState databaseState,
        boolean requesterVerified,
        @Nullable String cancelledBy,
        boolean cancellerVerified,
        List<String> overrides,
        @Nullable Restored restored) {

    /** Returns the status of a request that no worker has picked up yet. */
    public static OperationStatus submitted(
            String id, OperationType type, String namespace, String cluster, boolean dryRun, Instant at) {
        return submitted(id, type, namespace, cluster, dryRun, at, null, null);
    }

    public static OperationStatus submitted(
            String id,
            OperationType type,
            String namespace,
            String cluster,
            boolean dryRun,
            Instant at,
            @Nullable String requestedBy,
            @Nullable String reason) {
        return new OperationStatus(
                id,
                type,
                namespace,
                cluster,
                Phase.PENDING,
                "0/0",
                "waiting for a worker",
                List.of(),
                List.of(),
                List.of(),
                false,
                false,
                dryRun,
                null,
                at,
                null,
                null,
                List.of(),
                List.of(),
                null,
                List.of(),
                requestedBy,
                reason,
                null,
                null,
                null,
                List.of(),
                null,
                false,
                null,
                false,
                List.of(),
                null);
    }

    public OperationStatus withSteps(List<StepStatus> steps) {
        return copy(phase, message, steps, refused, finishedAt, databaseState);
    }

    /** Returns a copy of this status with another message. The copy omits databaseState, which could contradict the new message. */
    public OperationStatus withMessage(String message) {
        return copy(phase, message, steps, refused, finishedAt, null);
    }

    /** Returns a Failed copy of this status, for a workflow that ended without publishing its result, as when it is terminated in Temporal. */
    public OperationStatus failed(String message, boolean refused, Instant finishedAt) {
        FinalState state = startedAt == null ? FinalState.UNCHANGED : FinalState.UNKNOWN;
        return copy(
                Phase.FAILED, message, steps.stream().map(StepStatus::abandoned).toList(), refused, finishedAt, state);
    }

    /** Returns a copy of this status for a request that ended before any workflow was started for it. */
    public OperationStatus endedWithoutRunning(Phase last, String message, boolean refused, Instant finishedAt) {
        return copy(last, message, steps, refused, finishedAt, null);
    }

    /** Returns the "Result:" line printed when an operation ends: the outcome, the state of the database, who requested it and why. */
    public String conclusion() {
        return "Result: " + (refused ? "Refused" : phase) + ". "
                + (databaseState == null ? "" : databaseState.sentence + ". ") + whoAndWhy();
    }

    public String whoAndWhy() {
        return new Origin(requestedBy, schedule, fleet, null).whoAndWhy(requesterVerified, undoes, reason)
                + (overrides.isEmpty() ? "" : "; overrides: " + String.join(", ", overrides))
                + (cancelledBy == null ? "" : "; cancelled by " + User.shown(cancelledBy, cancellerVerified));
    }

    public boolean awaitsApproval() {
        return hold != null && hold.kind() == Hold.Kind.APPROVAL;
    }

    private OperationStatus copy(
            Phase phase,
            String message,
            List<StepStatus> steps,
            boolean refused,
            @Nullable Instant finishedAt,
            @Nullable FinalState databaseState) {
        return new OperationStatus(
                id,
                type,
                namespace,
                cluster,
                phase,
                progress,
                message,
                steps,
                warnings,
                leftovers,
                accepted,
                refused,
                dryRun,
                server,
                createdAt,
                startedAt,
                finishedAt,
                lastConfiguration,
                changes,
                phase.ended() ? null : hold,
                approvals,
                requestedBy,
                reason,
                schedule,
                fleet,
                undoes,
                hazards,
                databaseState,
                requesterVerified,
                cancelledBy,
                cancellerVerified,
                overrides,
                restored);
    }
}
