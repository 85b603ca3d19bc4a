package dev.dbops.starter.client;

import static java.util.Objects.requireNonNull;

import dev.dbops.failure.Refusal;
import dev.dbops.hold.Approver;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import dev.dbops.operation.Origin;
import dev.dbops.operation.PlanKeys;
import dev.dbops.operation.StatusMemo;
import dev.dbops.operation.StatusPage;
import dev.dbops.operation.Statuses;
import dev.dbops.operation.Target;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowNotFoundException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Starts operations in Temporal, and reads and follows their status. Reading needs no worker. */
public record Operations(Temporal temporal) {
    /** A request expires if no worker picks it up in this time, so that it cannot run much later if the command line dies before terminating it. */
    private static final Duration PICK_UP_WITHIN = Duration.ofSeconds(20);

    private static final Duration APPROVAL_WAIT = Duration.ofSeconds(3);
    private static final Duration WAIT_REASON_INTERVAL = Duration.ofSeconds(2);

    /** Starts the operation, or attaches to an identical one with this id. Returns the id once a worker has picked the operation up. */
    public String submit(OperationRequest request, String id) {
        return submit(request, id, Optional.empty());
    }

    /** Starts the operation. If {@code confirmed} is present, the worker refuses to run any plan other than that one. */
    public String submit(OperationRequest request, String id, Optional<PlanKeys> confirmed) {
        return submit(request, id, confirmed, new Origin(temporal.user(), null, null, null));
    }

    /** Starts the operation, and records {@code origin} (who or what requested it) in the workflow's memo. */
    public String submit(OperationRequest request, String id, Optional<PlanKeys> confirmed, Origin origin) {
        temporal.requireAhead(request.options().holds().at(), id);
        Target target = request.target();
        OperationStatus submitted = OperationStatus.submitted(
                id,
                request.type(),
                target.namespace(),
                target.cluster(),
                request.options().dryRun(),
                Instant.now(),
                origin.requestedBy(),
                request.options().reason());
        Map<String, Object> memo = new HashMap<>(StatusMemo.entries(submitted));
        memo.putAll(origin.memo());
        confirmed.ifPresent(plan -> memo.put(PlanKeys.CONFIRMED, plan));
        temporal.startOnce(
                request.type().workflowType(),
                id,
                request.with(target, request.options().withPickUpWithin(PICK_UP_WITHIN)),
                (request.options().dryRun() ? "dry run: " : "") + StatusPage.escape(request.summary()),
                memo);
        return id;
    }

    /** Runs the request as a dry run, and returns a status that holds the plan or the reason for refusal. */
    public OperationStatus dryRun(OperationRequest request) {
        String id = Temporal.newId(
                "plan-" + request.type().verb() + "-" + request.target().cluster());
        submit(request.with(request.target(), request.options().withDryRun(true)), id);
        return follow(id, status -> {}, status -> false);
    }

    /** Returns the plan that a dry run produced, or the new plan of a run that was refused because its plan changed after confirmation. */
    public Optional<PlanKeys> planShownBy(String id) {
        return temporal.describe(id)
                .flatMap(run -> PlanKeys.shownIn(
                        run.getWorkflowExecutionInfo().getMemo().getFieldsMap()));
    }

    public Optional<OperationStatus> find(String id) {
        return temporal.describe(id)
                .flatMap(run -> Statuses.of(run.getWorkflowExecutionInfo())
                        .map(status ->
                                status.phase().ended() ? status : Statuses.withNote(status, Statuses.waitingFor(run))));
    }

    public OperationStatus status(String id) {
        return find(id).orElseThrow(() -> new Fleets(temporal).run(id).isPresent()
                ? new Refusal(id
                        + " is a fleet run or a drain, not a single operation; use one of the operation ids that 'dbops status "
                        + id + "' lists")
                : unknown(id));
    }

    public static Refusal unknown(String id) {
        return new Refusal("there is no operation " + id + "; see 'dbops list'");
    }

    /** Passes every status of the operation to {@code onChange}, until it ends or {@code enough} is true. Survives a restart of Temporal. */
    public OperationStatus follow(String id, Consumer<OperationStatus> onChange, Predicate<OperationStatus> enough) {
        OperationStatus status = Statuses.asSubmitted(status(id));
        History history = new History(temporal, id);
        Map<String, Payload> memo = new HashMap<>();
        long lastContact = System.nanoTime();
        while (!history.closed() && !enough.test(status)) {
            try {
                List<HistoryEvent> events = history.next(WAIT_REASON_INTERVAL);
                if (events.isEmpty()) {
                    onChange.accept(
                            Statuses.withNote(status, temporal.describe(id).flatMap(Statuses::waitingFor)));
                }
                for (HistoryEvent event : events) {
                    if (event.hasWorkflowPropertiesModifiedEventAttributes()) {
                        memo.putAll(event.getWorkflowPropertiesModifiedEventAttributes()
                                .getUpsertedMemo()
                                .getFieldsMap());
                        status = StatusMemo.read(memo).orElse(status);
                        onChange.accept(status);
                    } else if (Statuses.closes(event)) {
                        status = Statuses.closedBy(event, status);
                    }
                }
                lastContact = System.nanoTime();
            } catch (StatusRuntimeException unreachable) {
                Unreachable.throwIfOutageIsLong(lastContact, id);
                onChange.accept(status.withMessage("waiting for Temporal"));
                LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
            }
        }
        return status;
    }

    public OperationStatus cancel(String id) {
        return temporal.cancel(id, status(id), OperationStatus::phase, () -> status(id));
    }

    /** Sends the approval signal, and waits a few seconds for a worker to process it. If none does, Temporal keeps the signal for later. */
    public OperationStatus approve(String id, Approver approver) {
        OperationStatus held = status(id);
        if (!held.awaitsApproval()) {
            throw new Refusal(id + " is not waiting for approval; it is " + held.phase() + ": " + held.message());
        }
        requireMayApprove(held, approver);
        try {
            temporal.client().newUntypedWorkflowStub(id).signal(OperationWorkflow.APPROVE_SIGNAL, approver);
        } catch (WorkflowNotFoundException justEnded) {
            throw new Refusal(id + " has just ended: " + status(id).phase());
        }
        long sent = System.nanoTime();
        int before = held.approvals().size();
        Predicate<OperationStatus> enough =
                each -> each.approvals().size() > before || System.nanoTime() - sent > APPROVAL_WAIT.toNanos();
        OperationStatus status = follow(id, each -> {}, enough);
        if (status.phase().ended() && status.approvals().size() == before) {
            throw new Refusal(id + " ended before the approval reached it: " + status.message());
        }
        return status;
    }

    /** Refuses at once an approval that the workflow would only ignore. */
    void requireMayApprove(OperationStatus held, Approver approver) {
        requireNonNull(held.hold()).requireSecondPerson(approver.by());
        if (held.requesterVerified() && temporal.apiServer() == null) {
            throw new Refusal(
                    held.id()
                            + " was requested through Kubernetes, so it must be approved through Kubernetes; unset the TEMPORAL_* variables");
        }
    }

    /** Refuses an operation id from another task queue. Each queue serves one Kubernetes cluster, so the operation's database is not in this one. */
    public void requireOnThisQueue(String id) {
        Optional<String> queue = temporal.describe(id)
                .map(run -> run.getExecutionConfig().getTaskQueue().getName());
        if (queue.isPresent() && !queue.get().equals(temporal.taskQueue())) {
            throw new Refusal(id
                    + " ran on another task queue, which may serve a different Kubernetes cluster; to act on it there, add --task-queue "
                    + queue.get());
        }
    }
}
