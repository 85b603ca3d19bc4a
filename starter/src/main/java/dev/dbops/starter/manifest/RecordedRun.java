package dev.dbops.starter.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.failure.Refusal;
import dev.dbops.manifest.ManifestActivities.ManifestRun;
import dev.dbops.manifest.ManifestRecordWorkflow;
import dev.dbops.manifest.ManifestRecordWorkflow.Question;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.starter.client.Exit;
import dev.dbops.starter.client.Temporal;
import dev.dbops.time.Times;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import java.time.Instant;
import java.util.Optional;

/** The result of an applied manifest, as recorded in Kubernetes. {@code dbops apply} reports it once Temporal's retention has deleted the workflow. */
record RecordedRun(
        String id,
        OperationType type,
        String namespace,
        String cluster,
        Phase phase,
        String message,
        boolean refused,
        Instant createdAt) {

    /** Returns the run recorded under this id, or empty if none. Refuses if that run was for a different request. */
    static Optional<RecordedRun> find(Temporal server, String id, OperationRequest request) {
        String namespace = request.target().namespace();
        ManifestRun run = server.ask(ManifestRecordWorkflow.TYPE, new Question(namespace, id, null), ManifestRun.class);
        if (run == null) {
            return Optional.empty();
        }
        String when = Times.format(run.createdAt());
        if (!run.digest().equals(RequestDigest.of(request))) {
            throw new Refusal("the id " + id + " already belongs to another request, which was applied at " + when
                    + "; give this manifest a new metadata.name");
        }
        return Optional.of(new RecordedRun(
                id,
                request.type(),
                namespace,
                request.target().cluster(),
                requireNonNullElse(run.phase(), Phase.FAILED),
                "it has run already, at " + when + ", and " + ending(run),
                run.refused(),
                run.createdAt()));
    }

    /** Copies a finished run's result from Temporal to Kubernetes, if an older dbops release ran it and so did not record it there. */
    static void addIfMissing(Temporal server, OperationRequest request, OperationStatus status) {
        WorkflowExecutionInfo info = server.describe(status.id())
                .map(DescribeWorkflowExecutionResponse::getWorkflowExecutionInfo)
                .orElse(null);
        if (info == null
                || !status.phase().ended()
                || Origin.in(info.getMemo().getFieldsMap()).manifest() != null) {
            return;
        }
        String runId = info.getExecution().getRunId();
        ManifestRun run = new ManifestRun(
                status.id(), RequestDigest.of(request), runId, status.createdAt(), status.phase(), status.refused());
        Question question = new Question(request.target().namespace(), run.id(), run);
        server.ask(ManifestRecordWorkflow.TYPE, question, ManifestRun.class);
    }

    /** Returns the original run's exit code, so that applying a file again still stops at the manifest that failed. */
    Exit exit() {
        return Exit.of(phase.ended() ? phase : Phase.FAILED, refused);
    }

    private static String ending(ManifestRun run) {
        if (run.phase() == null) {
            return "its end was not recorded, perhaps because its workflow was terminated in Temporal";
        }
        return switch (run.phase()) {
            case SUCCEED -> "succeeded";
            case CANCELLED -> "was cancelled";
            default -> run.refused() ? "was refused" : "failed";
        };
    }
}
