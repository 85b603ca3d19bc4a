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
 * @param steps the plan, after any repairs and before any undoing
 * @param leftovers what a failed or cancelled operation did not put back
 * @param accepted whether the request has been checked and queued
 * @param refused whether it was turned down before anything changed
 * @param server the Kubernetes API server on which the worker acts
 * @param lastConfiguration the components as they were before the first change
 * @param changes the fields that its steps changed, from which it can be undone
 * @param hold what it is being held for just now
 * @param undoes the id of the operation that this one undoes
 * @param hazards what makes the plan harmful on this cluster, including what it was refused for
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
        List<Hazard> hazards) {

    /** Before any worker has seen it. */
    public static OperationStatus submitted(
            String id, OperationType type, String namespace, String cluster, boolean dryRun, Instant at) {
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
                null,
                null,
                null,
                null,
                null,
                List.of());
    }

    public OperationStatus withSteps(List<StepStatus> steps) {
        return copy(phase, message, steps, refused, finishedAt);
    }

    public OperationStatus withMessage(String message) {
        return copy(phase, message, steps, refused, finishedAt);
    }

    /** For a run that closed without a last word, as a terminated one does. */
    public OperationStatus failed(String message, boolean refused, Instant finishedAt) {
        return copy(Phase.FAILED, message, steps, refused, finishedAt);
    }

    public boolean awaitsApproval() {
        return hold != null && hold.kind() == Hold.Kind.APPROVAL;
    }

    private OperationStatus copy(
            Phase phase, String message, List<StepStatus> steps, boolean refused, @Nullable Instant finishedAt) {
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
                hazards);
    }
}
