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
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import java.time.Instant;
import java.util.Optional;

/** What Kubernetes has of a manifest's run that Temporal no longer keeps, and its item in the output of -o json. */
record RecordedRun(
        String id,
        OperationType type,
        String namespace,
        String cluster,
        Phase phase,
        String message,
        boolean refused,
        Instant createdAt) {

    /** Refuses a request other than the one that ran under this id. */
    static Optional<RecordedRun> find(Temporal server, String id, OperationRequest request) {
        String namespace = request.target().namespace();
        ManifestRun run = server.ask(ManifestRecordWorkflow.TYPE, new Question(namespace, id, null), ManifestRun.class);
        if (run == null) {
            return Optional.empty();
        }
        String when = Times.format(run.createdAt());
        if (!run.digest().equals(RequestDigest.of(request))) {
            throw new Refusal("the id " + id + " already belongs to another request, which was applied at " + when
                    + "; give this one a new name");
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

    /** Has the worker record an ended run of an earlier release, while Temporal still knows of it. */
    static void addIfMissing(Temporal server, OperationRequest request, OperationStatus status) {
        server.describe(status.id())
                .map(DescribeWorkflowExecutionResponse::getWorkflowExecutionInfo)
                .filter(run -> status.phase().ended()
                        && Origin.in(run.getMemo().getFieldsMap()).manifest() == null)
                .map(run -> new ManifestRun(
                        status.id(),
                        RequestDigest.of(request),
                        run.getExecution().getRunId(),
                        status.createdAt(),
                        status.phase(),
                        status.refused()))
                .ifPresent(run -> server.ask(
                        ManifestRecordWorkflow.TYPE,
                        new Question(request.target().namespace(), run.id(), run),
                        ManifestRun.class));
    }

    /** That of the run itself, so that the documents after one that failed still do not run. */
    Exit exit() {
        return switch (phase) {
            case SUCCEED -> Exit.OK;
            case CANCELLED -> Exit.CANCELLED;
            default -> refused ? Exit.REFUSED : Exit.FAILED;
        };
    }

    private static String ending(ManifestRun run) {
        if (run.phase() == null) {
            return "its end was not recorded, as when a run is terminated";
        }
        return switch (run.phase()) {
            case SUCCEED -> "succeeded";
            case CANCELLED -> "was cancelled";
            default -> run.refused() ? "was refused" : "failed";
        };
    }
}
