package dev.dbops.watch;

import com.google.common.base.Ascii;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.identity.Attestation;
import dev.dbops.kubernetes.Digests;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Origin;
import dev.dbops.operation.StatusMemo;
import dev.dbops.operation.StatusPage;
import dev.dbops.operation.Target;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.client.WorkflowNotFoundException;
import io.temporal.client.WorkflowOptions;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the operations triggered by the dbops.dev/rollout and dbops.dev/drain annotations. A fixed workflow id prevents duplicate runs. */
public record AutoStart(WorkflowClient temporal, String taskQueue, Attester attester) {
    private static final int LONGEST_NAME = 40;
    private static final Logger LOG = LoggerFactory.getLogger(AutoStart.class);

    /** Signs a run that the worker starts by itself. Returns null if the worker verifies no names. */
    public interface Attester {
        @Nullable
        Attestation attest(String name, OperationRequest request, String id);
    }

    /** Returns the id of the one run for this occasion. */
    public static String id(OperationType type, ClusterRef cluster, String occasion) {
        return type.verb() + "-" + Ascii.truncate(cluster.name(), LONGEST_NAME, "") + "-"
                + Digests.sha256(cluster + " " + occasion).substring(0, 12);
    }

    public boolean isRunning(String id) {
        try {
            return temporal.newUntypedWorkflowStub(id).describe().getStatus()
                    == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING;
        } catch (WorkflowNotFoundException neverStarted) {
            return false;
        }
    }

    public Optional<OperationStatus> statusOf(String id) {
        try {
            var memo = temporal.newUntypedWorkflowStub(id)
                    .describe()
                    .getWorkflowExecutionInfo()
                    .getMemo();
            return StatusMemo.read(memo.getFieldsMap());
        } catch (WorkflowNotFoundException neverStarted) {
            return Optional.empty();
        }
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
