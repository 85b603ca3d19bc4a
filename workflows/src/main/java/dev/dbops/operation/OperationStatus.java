package dev.dbops.operation;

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
        List<SavedComponent> lastConfiguration) {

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
                List.of());
    }

    public OperationStatus withSteps(List<StepStatus> steps) {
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
                lastConfiguration);
    }

    public OperationStatus withMessage(String message) {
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
                lastConfiguration);
    }

    /** For a run that closed without a last word, as a terminated one does. */
    public OperationStatus failed(String message, boolean refused, Instant finishedAt) {
        return new OperationStatus(
                id,
                type,
                namespace,
                cluster,
                Phase.FAILED,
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
                lastConfiguration);
    }
}
