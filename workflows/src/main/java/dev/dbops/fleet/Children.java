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

/** The child operations of a fleet run or a drain. It tracks those that are running and those that failed. */
public final class Children {
    private static final int MOST_MESSAGES = 20;
    private static final int LONGEST_MESSAGE = 400;

    private final String fleetId = Workflow.getInfo().getWorkflowId();
    private final Function<ClusterRef, OperationRequest> operations;
    private final Checkpoint from;
    private final Map<Integer, Promise<OperationStatus>> running = new TreeMap<>();
    private final List<FailedCluster> failures;
    private int started;
    private Supplier<Boolean> newestStarted = () -> true;

    public Children(Function<ClusterRef, OperationRequest> operations, Checkpoint from) {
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

    /** Cancelling or terminating the fleet run cancels the operation, which then rolls back. */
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
        Promise<WorkflowExecution> execution = child.getExecution();
        newestStarted = () -> execution.isCompleted() || result.isCompleted();
    }

    private Map<String, Object> memo(ClusterRef cluster) {
        Map<String, Object> memo = new TreeMap<>(
                new Origin(from.origin().requestedBy(), from.origin().schedule(), fleetId, null).memo());
        PlanKeys confirmed = from.confirmed().get(cluster.namespace() + "/" + cluster.name());
        if (confirmed != null) {
            memo.put(PlanKeys.CONFIRMED, confirmed);
        }
        return memo;
    }

    /** Returns once Temporal has answered the newest start, and so in a later workflow task. */
    void awaitStarted() {
        Workflow.await(newestStarted);
        collectEnded();
    }

    /** Returns once at least one has ended. */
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
                ? "not started, as its id belongs to another operation"
                : Failures.message(failure);
    }
}
