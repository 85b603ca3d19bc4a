package dev.dbops.starter.client;

import dev.dbops.drain.DrainRequest;
import dev.dbops.drain.DrainWorkflow;
import dev.dbops.drain.Drained;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.Checkpoint;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.fleet.FleetTargetsWorkflow;
import dev.dbops.fleet.FleetWorkflow;
import dev.dbops.fleet.Tally;
import dev.dbops.fleet.Targets;
import dev.dbops.operation.OperationStatus;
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
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fleet runs and drains in Temporal. Reading one needs no worker: its tally is in its memo, and its list there or in its input. */
public final class Fleets {
    /** Its history carries each operation's whole result, so asking for the small memo costs less than following that. */
    private static final Duration LOOK_EVERY = Duration.ofMillis(500);

    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(2);
    private static final int MOST_LOOKED_INTO = 10;
    private static final int LOOK_INTO_EVERY = 4;

    private record Opening(String runId, Request request, Checkpoint from) {}

    private final Temporal temporal;
    private final Map<Integer, OperationStatus> live = new HashMap<>();
    private @Nullable Opening opening;
    private int looks;

    public Fleets(Temporal temporal) {
        this.temporal = temporal;
    }

    /** What a fleet run would start from, were it submitted now. */
    public Checkpoint survey(FleetRequest request) {
        Targets targets = temporal.ask(FleetTargetsWorkflow.TYPE, request.selection(), Targets.class);
        return new Checkpoint(targets, Tally.NOT_BEGUN, new Origin(temporal.user(), null, null, null), Instant.now());
    }

    /** Where the id is in use by the same request, it keeps the list that it was first given. */
    public void submit(FleetRequest request, Checkpoint from, String id) {
        temporal.startOnce(FleetWorkflow.TYPE, id, request, StatusPage.escape(request.summary()), Map.of(), from);
    }

    /** The checkpoint of the fleet run that has this id, unless it was withdrawn before it began. */
    public Optional<Checkpoint> checkpoint(String id) {
        return run(id).filter(run -> !run.hasCloseTime()
                        || Tally.read(run.getMemo().getFieldsMap()).isPresent())
                .map(run -> opening(run).from());
    }

    /** Empty for anything that is no fleet run. */
    public Optional<FleetStatus> find(String id) {
        return run(id).map(this::status);
    }

    public FleetStatus follow(String id, Consumer<FleetStatus> onLook) {
        for (long lastContact = System.nanoTime(); ; LockSupport.parkNanos(LOOK_EVERY.toNanos())) {
            try {
                FleetStatus status = find(id).orElseThrow(() -> new Refusal("there is no fleet run " + id));
                if (status.phase().ended()) {
                    return status;
                }
                onLook.accept(status);
                lastContact = System.nanoTime();
            } catch (StatusRuntimeException away) {
                if (System.nanoTime() - lastContact > LONGEST_OUTAGE.toNanos()) {
                    throw new Unreachable("lost Temporal while following " + id
                            + ", which goes on when it is back; see 'dbops watch " + id + "'");
                }
            }
        }
    }

    public FleetStatus cancel(FleetStatus fleet) {
        String id = fleet.id();
        return temporal.cancel(id, fleet, FleetStatus::phase, () -> find(id).orElse(fleet));
    }

    private Optional<WorkflowExecutionInfo> run(String id) {
        return temporal.describe(id)
                .map(DescribeWorkflowExecutionResponse::getWorkflowExecutionInfo)
                .filter(Fleets::spansClusters);
    }

    static boolean spansClusters(WorkflowExecutionInfo run) {
        return run.getType().getName().equals(FleetWorkflow.TYPE) || isDrain(run);
    }

    private static boolean isDrain(WorkflowExecutionInfo run) {
        return run.getType().getName().equals(DrainWorkflow.TYPE);
    }

    private FleetStatus status(WorkflowExecutionInfo run) {
        String id = run.getExecution().getWorkflowId();
        Opening start = opening(run);
        Tally tally =
                Tally.read(run.getMemo().getFieldsMap()).orElse(start.from().tally());
        boolean continued = run.getStatus() == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_CONTINUED_AS_NEW;
        if (run.hasCloseTime() && !continued && !tally.phase().ended()) {
            tally = tally.in(Phase.FAILED, "terminated in Temporal, which cancels the operations that were running");
        }
        if (looks++ % LOOK_INTO_EVERY == 0) {
            lookInto(id, tally.running());
        }
        live.keySet().retainAll(tally.running());
        if (start.request() instanceof DrainRequest drain) {
            Map<String, Payload> memo = run.getMemo().getFieldsMap();
            Checkpoint from = new Checkpoint(
                    Drained.targetsIn(memo).orElse(start.from().targets()),
                    tally,
                    Origin.in(memo),
                    start.from().createdAt());
            return FleetStatus.of(id, drain, from, tally, live);
        }
        return FleetStatus.of(id, (FleetRequest) start.request(), start.from(), tally, live);
    }

    private void lookInto(String id, List<Integer> running) {
        live.clear();
        running.stream()
                .limit(MOST_LOOKED_INTO)
                .forEach(index -> new Operations(temporal)
                        .find(Tally.operationId(id, index))
                        .ifPresent(status -> live.put(index, status)));
    }

    private Opening opening(WorkflowExecutionInfo run) {
        if (opening == null || !opening.runId().equals(run.getExecution().getRunId())) {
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
                    Tally.NOT_BEGUN,
                    Origin.UNKNOWN,
                    Instant.ofEpochSecond(run.getStartTime().getSeconds()));
            opening = new Opening(
                    run.getExecution().getRunId(),
                    Fleets.<Request>argument(input, 0, isDrain(run) ? DrainRequest.class : FleetRequest.class)
                            .orElseThrow(() -> new Refusal("the run was started without a request")),
                    argument(input, 1, Checkpoint.class).orElse(unlisted));
        }
        return opening;
    }

    private static <T> Optional<T> argument(List<Payload> input, int index, Class<? extends T> type) {
        return input.stream()
                .skip(index)
                .findFirst()
                .map(payload -> Payloads.converter().fromPayload(payload, type, type));
    }
}
