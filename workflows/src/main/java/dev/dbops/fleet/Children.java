package dev.dbops.fleet;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Failures;
import dev.dbops.fleet.FleetProgress.FailedCluster;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.operation.PlanKeys;
import dev.dbops.operation.StatusPage;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.ParentClosePolicy;
import io.temporal.api.enums.v1.WorkflowIdReusePolicy;
import io.temporal.client.WorkflowExecutionAlreadyStarted;
import io.temporal.failure.TerminatedFailure;
import io.temporal.workflow.ChildWorkflowCancellationType;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.ChildWorkflowStub;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Starts one child workflow per cluster for 'dbops fleet' or 'dbops drain', and tracks which are running and which have failed. */
public final class Children {
    private static final int MOST_MESSAGES = 20;
    private static final int LONGEST_MESSAGE = 400;

    private final String fleetId = Workflow.getInfo().getWorkflowId();
    private final Function<ClusterRef, OperationRequest> operations;
    private final Checkpoint from;
    private final FleetApproval approval;
    private final Map<Integer, Promise<OperationStatus>> running = new TreeMap<>();
    private final List<FailedCluster> failures;
    private int started;
    private Supplier<Boolean> newestStarted = () -> true;

    public Children(Function<ClusterRef, OperationRequest> operations, Checkpoint from, FleetApproval approval) {
        this.approval = approval;
        this.operations = operations;
        this.from = from;
        this.failures = new ArrayList<>(from.tally().casualties());
        this.started = from.tally().started();
    }

    public int started() {
        return started;
    }

    public List<Integer> running() {
        return List.copyOf(running.keySet());
    }

    public List<FailedCluster> failures() {
        return List.copyOf(failures);
    }

    public FleetProgress progress(Phase phase, String message, boolean soaked) {
        return new FleetProgress(phase, message, started, running(), failures(), soaked);
    }

    List<String> runningIds() {
        return running().stream()
                .map(index -> FleetProgress.operationId(fleetId, index))
                .toList();
    }

    /** Starts the next cluster's operation as a child workflow. Cancelling or terminating the parent cancels the child, which rolls back. */
    public void startNext() {
        ClusterRef cluster = from.targets().clusters().get(started);
        OperationRequest operation = operations.apply(cluster);
        ChildWorkflowOptions options = ChildWorkflowOptions.newBuilder()
                .setWorkflowId(FleetProgress.operationId(fleetId, started))
                .setWorkflowIdReusePolicy(WorkflowIdReusePolicy.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE)
                .setCancellationType(ChildWorkflowCancellationType.WAIT_CANCELLATION_COMPLETED)
                .setParentClosePolicy(ParentClosePolicy.PARENT_CLOSE_POLICY_REQUEST_CANCEL)
                .setStaticSummary(StatusPage.escape(operation.summary()))
                .setMemo(memo(cluster))
                .build();
        ChildWorkflowStub child =
                Workflow.newUntypedChildWorkflowStub(operation.type().workflowType(), options);
        Promise<OperationStatus> result = child.executeAsync(OperationStatus.class, operation);
        running.put(started++, result);
        approval.started(child, result);
        Promise<WorkflowExecution> execution = child.getExecution();
        newestStarted = () -> execution.isCompleted() || result.isCompleted();
    }

    private Map<String, Object> memo(ClusterRef cluster) {
        Map<String, Object> memo = new TreeMap<>(new Origin(
                        from.origin().requestedBy(),
                        from.origin().schedule(),
                        fleetId,
                        null,
                        from.origin().attestation())
                .memo());
        PlanKeys confirmed = from.confirmed().get(cluster.namespace() + "/" + cluster.name());
        if (confirmed != null) {
            memo.put(PlanKeys.CONFIRMED, confirmed);
        }
        return memo;
    }

    /** Waits until Temporal has started the newest child workflow. This ends the workflow task, so that one task never sends too many requests. */
    void awaitStarted() {
        Workflow.await(newestStarted);
        collectEnded();
    }

    /** Waits until at least one of the running child workflows has ended, and records any failures. */
    public void awaitAny() {
        Workflow.await(() -> running.values().stream().anyMatch(Promise::isCompleted));
        collectEnded();
    }

    private void collectEnded() {
        for (Map.Entry<Integer, Promise<OperationStatus>> child : new TreeMap<>(running).entrySet()) {
            if (child.getValue().isCompleted()) {
                running.remove(child.getKey());
                RuntimeException failure = child.getValue().getFailure();
                if (failure != null) {
                    Phase phase = Failures.isCancellation(failure) ? Phase.CANCELLED : Phase.FAILED;
                    recordFailure(child.getKey(), phase, explain(failure));
                }
            }
        }
    }

    void recordFailure(int index, Phase phase, String message) {
        int room = failures.size() < MOST_MESSAGES ? LONGEST_MESSAGE : 0;
        failures.add(new FailedCluster(index, phase, message.substring(0, Math.min(message.length(), room))));
    }

    private static String explain(RuntimeException failure) {
        if (Failures.causes(failure).anyMatch(TerminatedFailure.class::isInstance)) {
            return "terminated in Temporal";
        }
        return Failures.causes(failure).anyMatch(WorkflowExecutionAlreadyStarted.class::isInstance)
                ? "not started, because another Temporal workflow already has this operation's id"
                : Failures.message(failure);
    }
}
