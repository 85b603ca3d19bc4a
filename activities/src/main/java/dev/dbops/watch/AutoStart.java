package dev.dbops.watch;

import dev.dbops.identity.Attestation;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Origin;
import dev.dbops.operation.StatusMemo;
import dev.dbops.operation.StatusPage;
import dev.dbops.operation.Target;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowOptions;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the operations triggered by the dbops.dev/rollout and dbops.dev/drain annotations. A fixed workflow id prevents duplicate runs. */
public record AutoStart(WorkflowClient temporal, String taskQueue, Attester attester) {
    private static final Logger LOG = LoggerFactory.getLogger(AutoStart.class);

    /** Signs a run that the worker starts by itself. Returns null if the worker verifies no names. */
    public interface Attester {
        @Nullable
        Attestation attest(String name, OperationRequest request, String id);
    }

    public void once(String id, OperationRequest request, String annotation) {
        Target target = request.target();
        Map<String, Object> memo = new HashMap<>(StatusMemo.entries(OperationStatus.submitted(
                id, request.type(), target.namespace(), target.cluster(), false, Instant.now())));
        String name = annotation + ": auto";
        memo.putAll(new Origin(name, null, null, null, attester.attest(name, request, id)).memo());
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId(id)
                .setTaskQueue(taskQueue)
                .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
                .setStaticSummary(StatusPage.escape(request.summary()))
                .setMemo(memo)
                .build();
        try {
            temporal.newUntypedWorkflowStub(request.type().workflowType(), options)
                    .start(request);
            LOG.info("Started {}, as {}", id, request.options().reason());
        } catch (WorkflowExecutionAlreadyStarted byAnotherWorker) {
            LOG.debug("{} has been started already", id);
        }
    }
}
