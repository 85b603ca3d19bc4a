package dev.dbops.sandbox.temporal;

import com.google.protobuf.ByteString;
import dev.dbops.operation.Statuses;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.enums.v1.PendingActivityState;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.PollActivityTaskQueueResponse;
import io.temporal.api.workflowservice.v1.RespondActivityTaskCanceledRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedRequest;
import io.temporal.api.workflowservice.v1.RespondActivityTaskFailedResponse;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc;
import io.temporal.internal.testservice.TestWorkflowService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Works around two races that leave a workflow stuck in Temporal's test server. In the first, a workflow task cancels an activity
 * that finished during that task. In the second, a cancelled activity reports a retryable failure.
 */
final class ActivityReplies {
    private final TestWorkflowService service;
    private final Reads reads;
    private final Map<ByteString, PollActivityTaskQueueResponse> running = new ConcurrentHashMap<>();
    private final Map<String, Object> locks = new ConcurrentHashMap<>();

    ActivityReplies(TestWorkflowService service, Reads reads) {
        this.service = service;
        this.reads = reads;
    }

    void addTo(Overrides overrides) {
        overrides.answer(WorkflowServiceGrpc.getPollActivityTaskQueueMethod(), request -> {
            PollActivityTaskQueueResponse task = Overrides.call(service::pollActivityTaskQueue, request);
            running.put(task.getTaskToken(), task);
            return task;
        });
        overrides.answer(
                WorkflowServiceGrpc.getRespondActivityTaskCompletedMethod(),
                request -> betweenWorkflowTasks(
                        request.getTaskToken(),
                        task -> Overrides.call(service::respondActivityTaskCompleted, request)));
        overrides.answer(
                WorkflowServiceGrpc.getRespondActivityTaskFailedMethod(),
                request -> betweenWorkflowTasks(request.getTaskToken(), task -> fail(task, request)));
        overrides.answer(WorkflowServiceGrpc.getRequestCancelWorkflowExecutionMethod(), request -> {
            synchronized (lockOf(request.getWorkflowExecution())) {
                return Overrides.call(service::requestCancelWorkflowExecution, request);
            }
        });
        overrides.answer(WorkflowServiceGrpc.getSignalWorkflowExecutionMethod(), request -> {
            synchronized (lockOf(request.getWorkflowExecution())) {
                return Overrides.call(service::signalWorkflowExecution, request);
            }
        });
    }

    private <A> A betweenWorkflowTasks(ByteString token, Function<PollActivityTaskQueueResponse, A> reply) {
        PollActivityTaskQueueResponse task = running.remove(token);
        if (task == null) {
            throw new StatusRuntimeException(Status.NOT_FOUND.withDescription("the activity is not running"));
        }
        while (true) {
            synchronized (lockOf(task.getWorkflowExecution())) {
                if (!hasWorkflowTask(reads.events(task.getWorkflowNamespace(), task.getWorkflowExecution()))) {
                    return reply.apply(task);
                }
            }
            Overrides.pause(Duration.ofMillis(25));
        }
    }

    private static boolean hasWorkflowTask(List<HistoryEvent> events) {
        for (int index = events.size() - 1; index >= 0; index--) {
            HistoryEvent event = events.get(index);
            if (event.hasWorkflowTaskCompletedEventAttributes() || Statuses.closes(event)) {
                return false;
            } else if (event.hasWorkflowTaskScheduledEventAttributes()) {
                return true;
            }
        }
        return false;
    }

    private boolean cancelRequested(PollActivityTaskQueueResponse task) {
        var run = reads.describe(task.getWorkflowNamespace(), task.getWorkflowExecution());
        return run.getPendingActivitiesList().stream()
                .anyMatch(activity -> activity.getActivityId().equals(task.getActivityId())
                        && activity.getState() == PendingActivityState.PENDING_ACTIVITY_STATE_CANCEL_REQUESTED);
    }

    private RespondActivityTaskFailedResponse fail(
            PollActivityTaskQueueResponse task, RespondActivityTaskFailedRequest request) {
        if (!cancelRequested(task)) {
            return Overrides.call(service::respondActivityTaskFailed, request);
        }
        Overrides.call(
                service::respondActivityTaskCanceled,
                RespondActivityTaskCanceledRequest.newBuilder()
                        .setNamespace(request.getNamespace())
                        .setTaskToken(request.getTaskToken())
                        .build());
        return RespondActivityTaskFailedResponse.getDefaultInstance();
    }

    private Object lockOf(WorkflowExecution run) {
        return locks.computeIfAbsent(run.getWorkflowId(), id -> new Object());
    }
}
