package dev.dbops.operation;

import dev.dbops.cluster.Hazard;
import dev.dbops.hold.Approval;
import dev.dbops.hold.Hold;
import dev.dbops.undo.Change;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An operation as its users see it: the workflow's result, the answer to the status query, and the output of -o json.
 *
 * @param progress done/total, over the steps of the plan
 * @param steps the plan, after any repairs and before any rollback steps
 * @param leftovers what a failed or cancelled operation did not roll back
 * @param accepted whether the request has been checked and queued
 * @param refused whether it was refused before anything changed
 * @param server the Kubernetes API server on which the worker acts
 * @param lastConfiguration the components as they were before the first change
 * @param changes the fields that its steps changed, from which it can be undone
 * @param hold what it is waiting for now: an approval, a time or a window
 * @param undoes the id of the operation that this one undoes
 * @param hazards what makes the plan harmful on this cluster, including what it was refused for
 * @param databaseState null until the operation ends, and for one that ended under 0.1.0 or 0.2.0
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
        @Nullable FinalState databaseState) {

    /** The status of a request that no worker has picked up yet. */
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
                null);
    }

    public OperationStatus withSteps(List<StepStatus> steps) {
        return copy(phase, message, steps, refused, finishedAt, databaseState);
    }

    /** For display. It drops the state of the database, which belongs with the final message. */
    public OperationStatus withMessage(String message) {
        return copy(phase, message, steps, refused, finishedAt, null);
    }

    /** For a run that closed without publishing a final status, as a terminated one does. */
    public OperationStatus failed(String message, boolean refused, Instant finishedAt) {
        FinalState state = startedAt == null ? FinalState.UNCHANGED : FinalState.UNKNOWN;
        return copy(
                Phase.FAILED, message, steps.stream().map(StepStatus::abandoned).toList(), refused, finishedAt, state);
    }

    /** The last line of a finished operation: its result, the state of the database, who asked for it and why. */
    public String conclusion() {
        return "Result: " + (refused ? "Refused" : phase) + ". "
                + (databaseState == null ? "" : databaseState.sentence + ". ") + whoAndWhy();
    }

    public String whoAndWhy() {
        return new Origin(requestedBy, schedule, fleet, null).whoAndWhy(undoes, reason);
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
                databaseState);
    }
}
