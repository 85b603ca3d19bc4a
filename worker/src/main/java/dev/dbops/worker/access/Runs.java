package dev.dbops.worker.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.hold.Approver;
import dev.dbops.identity.Attestation;
import dev.dbops.identity.Canceller;
import dev.dbops.operation.OperationWorkflow;
import dev.dbops.temporal.Payloads;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Memo;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.common.v1.WorkflowType;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.RequestCancelWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.SignalWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.StartWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.client.WorkflowClient;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The worker's own calls to Temporal about one run. They use the gRPC messages, which the gateway passes on as they are. */
public record Runs(WorkflowClient temporal) {
    public WorkflowServiceGrpc.WorkflowServiceBlockingStub service() {
        return temporal.getWorkflowServiceStubs().blockingStub();
    }

    public String namespace() {
        return temporal.getOptions().getNamespace();
    }

    public static WorkflowExecution latest(String id) {
        return WorkflowExecution.newBuilder().setWorkflowId(id).build();
    }

    public Optional<DescribeWorkflowExecutionResponse> describe(WorkflowExecution run) {
        try {
            return Optional.of(service()
                    .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                            .setNamespace(namespace())
                            .setExecution(run)
                            .build()));
        } catch (StatusRuntimeException failure) {
            if (isGone(failure)) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    public HistoryEvent firstEvent(WorkflowExecution run) {
        return service()
                .getWorkflowExecutionHistory(GetWorkflowExecutionHistoryRequest.newBuilder()
                        .setNamespace(namespace())
                        .setExecution(run)
                        .setMaximumPageSize(1)
                        .build())
                .getHistory()
                .getEvents(0);
    }

    /** Returns a request to start a workflow, with only the options that dbops uses. An id is never used twice. */
    public StartWorkflowExecutionRequest.Builder starting(
            String taskQueue,
            String type,
            String id,
            io.temporal.api.common.v1.Payloads input,
            Map<String, Object> memo) {
        return StartWorkflowExecutionRequest.newBuilder()
                .setNamespace(namespace())
                .setIdentity(temporal.getOptions().getIdentity())
                .setRequestId(UUID.randomUUID().toString())
                .setWorkflowId(id)
                .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
                .setWorkflowType(WorkflowType.newBuilder().setName(type))
                .setTaskQueue(TaskQueue.newBuilder().setName(taskQueue))
                .setInput(input)
                .setMemo(memo(memo));
    }

    public static Memo memo(Map<String, Object> entries) {
        Memo.Builder memo = Memo.newBuilder();
        entries.forEach((key, value) ->
                memo.putFields(key, Payloads.converter().toPayload(value).orElseThrow()));
        return memo.build();
    }

    /** Sends an approval. Temporal drops a repeat of the same one. */
    public void approve(String id, Attestation approval) {
        service()
                .signalWorkflowExecution(SignalWorkflowExecutionRequest.newBuilder()
                        .setNamespace(namespace())
                        .setWorkflowExecution(latest(id))
                        .setSignalName(OperationWorkflow.APPROVE_SIGNAL)
                        .setInput(Payloads.converter()
                                .toPayloads(Approver.attested(approval))
                                .orElseThrow())
                        .setRequestId(
                                UUID.nameUUIDFromBytes(approval.signature().getBytes(UTF_8))
                                        .toString())
                        .build());
    }

    /** Cancels a run. Temporal keeps the first request, and drops any later one. */
    public void cancel(String id, @Nullable Attestation canceller) {
        service()
                .requestCancelWorkflowExecution(RequestCancelWorkflowExecutionRequest.newBuilder()
                        .setNamespace(namespace())
                        .setWorkflowExecution(latest(id))
                        .setRequestId(UUID.randomUUID().toString())
                        .setReason(
                                canceller == null
                                        ? ""
                                        : new Canceller(canceller.user().name(), canceller).reason())
                        .build());
    }

    /** Returns whether Temporal said that the run does not exist, or has closed. */
    public static boolean isGone(StatusRuntimeException failure) {
        return failure.getStatus().getCode() == Status.Code.NOT_FOUND
                && !String.valueOf(failure.getMessage()).contains("Namespace ");
    }
}
