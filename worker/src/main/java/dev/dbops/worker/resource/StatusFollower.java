package dev.dbops.worker.resource;

import com.google.protobuf.ByteString;
import dev.dbops.attempt.Faults;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Statuses;
import dev.dbops.worker.access.Runs;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.grpc.StatusRuntimeException;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryResponse;
import java.time.Instant;
import java.util.Optional;

/** Copies a workflow's status to its Operation at each change, until it ends. It waits on Temporal's history, so an idle run costs nothing. */
record StatusFollower(OperationResources resources, OperationStarter starter, OperationResource first) {
    void follow() {
        ByteString token = ByteString.EMPTY;
        while (copyStatus()) {
            token = awaitChange(token);
        }
    }

    /** Returns whether there is more to follow. The resource is read before the workflow, so a status never replaces a newer one. */
    private boolean copyStatus() {
        while (true) {
            OperationResource operation =
                    resources.find(first.namespace(), first.name()).orElse(null);
            if (operation == null || !operation.uid().equals(first.uid()) || operation.ended()) {
                return false;
            }
            OperationStatus status = operation.status().isPresent()
                    ? current(operation)
                    : starter.start(operation).orElseGet(() -> current(operation));
            try {
                if (!operation.status().equals(Optional.of(status)) || operation.deleted()) {
                    resources.updateStatus(operation.with(status));
                }
                return !status.phase().ended();
            } catch (KubernetesClientException failure) {
                Faults.rethrowUnless(failure, 409);
            }
        }
    }

    /** An Operation that has a status is never started again, even if Temporal has lost its run. */
    private OperationStatus current(OperationResource operation) {
        return starter.runs()
                .describe(Runs.latest(operation.id()))
                .flatMap(run -> Statuses.of(run.getWorkflowExecutionInfo()))
                .orElseGet(() -> operation
                        .status()
                        .orElseThrow()
                        .failed(
                                "Temporal no longer has this run, so its result is unknown; check the database with 'dbops describe'",
                                false,
                                Instant.now()));
    }

    /** Waits until the history has a new status or has closed, and returns the token from which to go on. */
    private ByteString awaitChange(ByteString from) {
        Runs runs = starter.runs();
        for (ByteString token = from; ; ) {
            GetWorkflowExecutionHistoryResponse page;
            try {
                page = runs.service()
                        .getWorkflowExecutionHistory(GetWorkflowExecutionHistoryRequest.newBuilder()
                                .setNamespace(runs.namespace())
                                .setExecution(Runs.latest(first.id()))
                                .setWaitNewEvent(true)
                                .setNextPageToken(token)
                                .build());
            } catch (StatusRuntimeException failure) {
                if (Runs.isGone(failure)) {
                    return ByteString.EMPTY;
                }
                throw failure;
            }
            token = page.getNextPageToken();
            if (token.isEmpty()
                    || page.getHistory().getEventsList().stream()
                            .anyMatch(HistoryEvent::hasWorkflowPropertiesModifiedEventAttributes)) {
                return token;
            }
        }
    }
}
