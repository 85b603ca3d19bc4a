package dev.dbops.starter.client;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.dbops.drain.DrainRequest;
import dev.dbops.drain.DrainWorkflow;
import dev.dbops.drain.Drained;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.Checkpoint;
import dev.dbops.fleet.FleetProgress;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.fleet.FleetTargetsWorkflow;
import dev.dbops.fleet.FleetWorkflow;
import dev.dbops.fleet.Targets;
import dev.dbops.hold.Approver;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StatusPage;
import dev.dbops.temporal.Payloads;
import dev.dbops.temporal.Request;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.client.WorkflowNotFoundException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts and reads fleet runs (one operation on many clusters) and node drains. Reading uses the workflow's memo and input, so it needs no worker. */
public final class Fleets {
    /** How often to poll the workflow's memo. Polling is cheaper than reading the history, which holds every operation's full result. */
    private static final Duration POLL_EVERY = Duration.ofMillis(500);

    private static final int MAX_LIVE_STATUSES = 10;
    private static final int POLLS_PER_REFRESH = 4;

    private record Input(String runId, Request request, Checkpoint from) {}

    private final Temporal temporal;
    private final Map<Integer, OperationStatus> live = new HashMap<>();
    private @Nullable Input runInput;
    private int polls;

    public Fleets(Temporal temporal) {
        this.temporal = temporal;
    }

    /** Finds the clusters that match the request's selector now, and returns them as the initial state of a fleet run. */
    public Checkpoint survey(FleetRequest request) {
        Targets targets = temporal.ask(FleetTargetsWorkflow.TYPE, request.selection(), Targets.class);
        return new Checkpoint(
                targets, FleetProgress.NOT_BEGUN, new Origin(temporal.user(), null, null, null), Instant.now());
    }

    /** Starts the fleet run. If the same request is already running under this id, that run keeps its original list of clusters. */
    public void submit(FleetRequest request, Checkpoint from, String id) {
        temporal.startOnce(FleetWorkflow.TYPE, id, request, StatusPage.escape(request.summary()), Map.of(), from);
    }

    /** Returns the state that this fleet run started from, or empty if there is no such run or it ended before a worker picked it up. */
    public Optional<Checkpoint> checkpoint(String id) {
        return run(id).filter(run -> !run.hasCloseTime()
                        || FleetProgress.read(run.getMemo().getFieldsMap()).isPresent())
                .map(run -> runInput(run).from());
    }

    /** Returns the status of the fleet run or drain with this id, or empty if there is none. */
    public Optional<FleetStatus> find(String id) {
        return run(id).map(this::status);
    }

    public FleetStatus follow(String id, Consumer<FleetStatus> onPoll) {
        for (long lastContact = System.nanoTime(); ; LockSupport.parkNanos(POLL_EVERY.toNanos())) {
            try {
                FleetStatus status = find(id).orElseThrow(() -> new Refusal("there is no fleet run " + id));
                if (status.phase().ended()) {
                    return status;
                }
                onPoll.accept(status);
                lastContact = System.nanoTime();
            } catch (StatusRuntimeException unreachable) {
                Unreachable.throwIfOutageIsLong(lastContact, id);
            }
        }
    }

    /** Approves every operation of a fleet run or a drain, including those to come. At least one must be waiting for approval now. */
    public void approve(FleetStatus fleet, Approver approver) {
        Operations operations = new Operations(temporal);
        OperationStatus held = fleet.clusters().stream()
                .filter(FleetStatus.Row::underWay)
                .flatMap(row -> operations.find(requireNonNull(row.id())).stream())
                .filter(OperationStatus::awaitsApproval)
                .findFirst()
                .orElseThrow(() -> new Refusal("no operation of " + fleet.id() + " is waiting for approval; it is "
                        + fleet.phase() + ": " + fleet.message()));
        operations.requireMayApprove(held, approver);
        try {
            temporal.client().newUntypedWorkflowStub(fleet.id()).signal(OperationWorkflow.APPROVE_SIGNAL, approver);
        } catch (WorkflowNotFoundException justEnded) {
            throw new Refusal(fleet.id() + " has just ended");
        }
    }

    public FleetStatus cancel(FleetStatus fleet) {
        String id = fleet.id();
        return temporal.cancel(id, fleet, FleetStatus::phase, () -> find(id).orElse(fleet));
    }

    Optional<WorkflowExecutionInfo> run(String id) {
        return temporal.describe(id)
                .map(DescribeWorkflowExecutionResponse::getWorkflowExecutionInfo)
                .filter(run -> run.getType().getName().equals(FleetWorkflow.TYPE) || isDrain(run));
    }

    private static boolean isDrain(WorkflowExecutionInfo run) {
        return run.getType().getName().equals(DrainWorkflow.TYPE);
    }

    private FleetStatus status(WorkflowExecutionInfo run) {
        String id = run.getExecution().getWorkflowId();
        Input start = runInput(run);
        Map<String, Payload> memo = run.getMemo().getFieldsMap();
        FleetProgress progress = FleetProgress.read(memo).orElse(start.from().tally());
        boolean continued = run.getStatus() == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW;
        if (run.hasCloseTime() && !continued && !progress.phase().ended()) {
            progress =
                    progress.in(Phase.FAILED, "terminated in Temporal, which cancels the operations that were running");
        }
        if (polls++ % POLLS_PER_REFRESH == 0) {
            refreshLive(id, progress.running());
        }
        live.keySet().retainAll(progress.running());
        Checkpoint from = start.from();
        if (start.request() instanceof DrainRequest) {
            from = new Checkpoint(
                    Drained.targetsIn(memo).orElse(from.targets()), progress, Origin.in(memo), from.createdAt());
        }
        return FleetStatus.of(id, start.request(), from, progress, live);
    }

    private void refreshLive(String id, List<Integer> running) {
        live.clear();
        for (int index : Iterables.limit(running, MAX_LIVE_STATUSES)) {
            new Operations(temporal)
                    .find(FleetProgress.operationId(id, index))
                    .ifPresent(status -> live.put(index, status));
        }
    }

    private Input runInput(WorkflowExecutionInfo run) {
        if (runInput == null || !runInput.runId().equals(run.getExecution().getRunId())) {
            List<Payload> input = temporal.service()
                    .getWorkflowExecutionHistory(GetWorkflowExecutionHistoryRequest.newBuilder()
                            .setNamespace(temporal.namespace())
                            .setExecution(run.getExecution())
                            .setMaximumPageSize(1)
                            .build())
                    .getHistory()
                    .getEvents(0)
                    .getWorkflowExecutionStartedEventAttributes()
                    .getInput()
                    .getPayloadsList();
            Checkpoint unlisted = new Checkpoint(
                    new Targets("", List.of()),
                    FleetProgress.NOT_BEGUN,
                    Origin.UNKNOWN,
                    Instant.ofEpochSecond(run.getStartTime().getSeconds()));
            runInput = new Input(
                    run.getExecution().getRunId(),
                    Fleets.<Request>argument(input, 0, isDrain(run) ? DrainRequest.class : FleetRequest.class)
                            .orElseThrow(
                                    () -> new Refusal(
                                            "cannot show this fleet run or drain: its Temporal workflow was started without a request as its input; start it again with the dbops command")),
                    argument(input, 1, Checkpoint.class).orElse(unlisted));
        }
        return runInput;
    }

    private static <T> Optional<T> argument(List<Payload> input, int index, Class<? extends T> type) {
        return index < input.size()
                ? Optional.ofNullable(Payloads.converter().fromPayload(input.get(index), type, type))
                : Optional.empty();
    }
}
