package dev.dbops.activities.queue;

import static java.util.Objects.requireNonNull;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.hold.Hold;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import dev.dbops.operation.StatusMemo;
import dev.dbops.temporal.Connection;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowException;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowStub;
import io.temporal.client.WorkflowTargetOptions;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks Temporal about the workflow runs in a cluster's operation queue. */
final class Runs {
    private static final Logger LOG = LoggerFactory.getLogger(Runs.class);

    private static final Set<WorkflowExecutionStatus> OPEN = Set.of(
            WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING,
            WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_PAUSED);
    private final WorkflowClient temporal;
    private volatile @Nullable String service;

    Runs(WorkflowClient temporal) {
        this.temporal = temporal;
    }

    /** Returns a queue entry for the workflow run that the current activity belongs to. */
    ClusterQueue.Entry current(Instant arrived) {
        String id = requireNonNull(Heartbeat.info().getWorkflowId());
        return new ClusterQueue.Entry(id, currentRunId(), service(), Connection.address(temporal), arrived);
    }

    static String currentRunId() {
        return requireNonNull(Heartbeat.info().getWorkflowRunId());
    }

    boolean isForeign(ClusterQueue.Entry entry) {
        return !entry.service().equals(service());
    }

    /** Whether the workflow run has ended. Returns false for a run on another Temporal service, because this worker cannot check that run. */
    boolean hasClosed(ClusterQueue.Entry entry) {
        return !isForeign(entry)
                && describe(entry).filter(run -> OPEN.contains(run.getStatus())).isEmpty();
    }

    /** Returns what the queued operation is waiting for, such as a maintenance window or an approval, or empty if nothing. */
    Optional<Hold> hold(ClusterQueue.Entry entry) {
        return describe(entry)
                .flatMap(run -> StatusMemo.read(run.getMemo().getFieldsMap()))
                .map(OperationStatus::hold);
    }

    /** Asks Temporal about the workflow run. Returns empty if the run ended so long ago that Temporal has deleted it. */
    private Optional<WorkflowExecutionInfo> describe(ClusterQueue.Entry entry) {
        try {
            var request = DescribeWorkflowExecutionRequest.newBuilder()
                    .setNamespace(temporal.getOptions().getNamespace())
                    .setExecution(WorkflowExecution.newBuilder()
                            .setWorkflowId(entry.id())
                            .setRunId(entry.runId()));
            var stub = temporal.getWorkflowServiceStubs().blockingStub();
            return Optional.of(stub.describeWorkflowExecution(request.build()).getWorkflowExecutionInfo());
        } catch (StatusRuntimeException failure) {
            if (failure.getStatus().getCode() == Status.Code.NOT_FOUND) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /** Terminates the workflow run, unless it has ended or belongs to another Temporal service. */
    void terminate(ClusterQueue.Entry entry, String reason) {
        try {
            if (!isForeign(entry)) {
                stub(entry).terminate(reason);
            }
        } catch (WorkflowNotFoundException ended) {
            LOG.debug("{} had already ended", entry.id(), ended);
        }
    }

    /** Signals a queued operation that its turn has come. This only saves time, since the operation also polls the queue. */
    void wake(ClusterQueue.Entry entry) {
        try {
            if (!isForeign(entry)) {
                stub(entry).signal(OperationWorkflow.TURN_SIGNAL);
            }
        } catch (WorkflowException failure) {
            LOG.debug("Could not wake {}", entry.id(), failure);
        }
    }

    private WorkflowStub stub(ClusterQueue.Entry entry) {
        return temporal.newUntypedWorkflowStub(WorkflowTargetOptions.newBuilder()
                .setWorkflowId(entry.id())
                .setRunId(entry.runId())
                .build());
    }

    private String service() {
        String known = service;
        if (known == null) {
            var request = DescribeNamespaceRequest.newBuilder()
                    .setNamespace(temporal.getOptions().getNamespace());
            var stub = temporal.getWorkflowServiceStubs().blockingStub();
            known = stub.describeNamespace(request.build()).getNamespaceInfo().getId();
            service = known;
        }
        return known;
    }
}
