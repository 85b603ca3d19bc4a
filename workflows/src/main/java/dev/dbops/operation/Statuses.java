package dev.dbops.operation;

import com.google.protobuf.Timestamp;
import dev.dbops.temporal.Payloads;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.enums.v1.PendingActivityState;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.api.failure.v1.Failure;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflow.v1.PendingActivityInfo;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Builds an operation's status from its Temporal workflow's memo, history events and pending activities. */
public final class Statuses {
    private static final Duration WORKER_OVERDUE = Duration.ofSeconds(12);

    private Statuses() {}

    /** Returns the status in the workflow's memo, or empty if the workflow is not a dbops operation. */
    public static Optional<OperationStatus> of(WorkflowExecutionInfo run) {
        return OperationType.ofWorkflowType(run.getType().getName()).map(type -> {
            OperationStatus status = StatusMemo.read(run.getMemo().getFieldsMap())
                    .orElseGet(() -> OperationStatus.submitted(
                            run.getExecution().getWorkflowId(), type, "", "", false, instant(run.getStartTime())));
            if (!run.hasCloseTime() || status.phase().ended()) {
                return status;
            }
            return run.getStatus() == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_FAILED
                    ? status.failed(
                            "the worker could not parse the request, which is the workflow's input",
                            true,
                            instant(run.getCloseTime()))
                    : status.failed(terminated(status, ""), false, instant(run.getCloseTime()));
        });
    }

    /** Returns the status that the operation had before a worker picked it up. */
    public static OperationStatus asSubmitted(OperationStatus now) {
        return OperationStatus.submitted(
                now.id(),
                now.type(),
                now.namespace(),
                now.cluster(),
                now.dryRun(),
                now.createdAt(),
                now.requestedBy(),
                now.reason());
    }

    public static OperationStatus withNote(OperationStatus status, Optional<String> note) {
        String prefix = status.phase() == Phase.PENDING ? "" : status.message() + ": ";
        return note.isEmpty() ? status : status.withMessage(prefix + note.get());
    }

    /** Returns the final status, given the workflow's last event. A workflow that closed without recording a result counts as failed. */
    public static OperationStatus closedBy(HistoryEvent last, OperationStatus status) {
        if (status.phase().ended()) {
            return status;
        }
        Instant at = instant(last.getEventTime());
        if (last.hasWorkflowExecutionFailedEventAttributes()) {
            Failure failure = last.getWorkflowExecutionFailedEventAttributes().getFailure();
            return status.failed(failure.getMessage(), true, at);
        }
        String reason = last.getWorkflowExecutionTerminatedEventAttributes().getReason();
        return status.failed(terminated(status, reason), false, at);
    }

    /** Returns what the operation is waiting for. Activities report that in heartbeats and retry errors, which do not grow the workflow history. */
    public static Optional<String> waitingFor(DescribeWorkflowExecutionResponse run) {
        if (run.hasPendingWorkflowTask() && overdue(run.getPendingWorkflowTask().getOriginalScheduledTime())) {
            return Optional.of("waiting for a worker");
        }
        return run.getPendingActivitiesList().stream()
                .map(Statuses::note)
                .filter(note -> !note.isEmpty())
                .findFirst();
    }

    private static String note(PendingActivityInfo activity) {
        boolean started = activity.getState() != PendingActivityState.PENDING_ACTIVITY_STATE_SCHEDULED;
        if (!started && overdue(activity.getScheduledTime())) {
            return "waiting for a worker";
        } else if (started && activity.getHeartbeatDetails().getPayloadsCount() > 0) {
            Payload details = activity.getHeartbeatDetails().getPayloads(0);
            return String.valueOf(Payloads.converter().fromPayload(details, Object.class, Object.class));
        }
        return activity.getLastFailure().getMessage();
    }

    private static String terminated(OperationStatus status, String reason) {
        return "terminated in Temporal" + (reason.isEmpty() ? "" : " (" + reason + ")")
                + (status.startedAt() == null
                        ? " before it changed anything"
                        : "; nothing was rolled back, and the next operation on this cluster cleans up after it");
    }

    private static boolean overdue(Timestamp scheduled) {
        return scheduled.getSeconds() > 0
                && instant(scheduled).plus(WORKER_OVERDUE).isBefore(Instant.now());
    }

    private static Instant instant(Timestamp time) {
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }

    /** Returns whether this is the last event of a run. */
    public static boolean closes(HistoryEvent event) {
        return event.hasWorkflowExecutionCompletedEventAttributes()
                || event.hasWorkflowExecutionFailedEventAttributes()
                || event.hasWorkflowExecutionCanceledEventAttributes()
                || event.hasWorkflowExecutionTerminatedEventAttributes()
                || event.hasWorkflowExecutionTimedOutEventAttributes()
                || event.hasWorkflowExecutionContinuedAsNewEventAttributes();
    }
}
