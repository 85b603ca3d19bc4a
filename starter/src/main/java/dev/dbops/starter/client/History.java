package dev.dbops.starter.client;

import com.google.protobuf.ByteString;
import dev.dbops.operation.Statuses;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads a Temporal workflow's history events as they happen, by long polling. No worker is needed. */
public final class History {
    private final Temporal temporal;
    private final String id;
    private ByteString token = ByteString.EMPTY;
    private @Nullable Future<GetWorkflowExecutionHistoryResponse> poll;
    private boolean closed;

    public History(Temporal temporal, String id) {
        this.temporal = temporal;
        this.id = id;
    }

    /** Returns whether {@link #next} has returned the workflow's final event. */
    public boolean closed() {
        return closed;
    }

    /** Returns the next history events, or an empty list if none arrive in time. Safe to call again after an exception. */
    public List<HistoryEvent> next(Duration atMost) {
        if (poll == null) {
            poll = temporal.client()
                    .getWorkflowServiceStubs()
                    .futureStub()
                    .getWorkflowExecutionHistory(GetWorkflowExecutionHistoryRequest.newBuilder()
                            .setNamespace(temporal.namespace())
                            .setExecution(WorkflowExecution.newBuilder().setWorkflowId(id))
                            .setWaitNewEvent(true)
                            .setNextPageToken(token)
                            .build());
        }
        try {
            GetWorkflowExecutionHistoryResponse response = poll.get(atMost.toNanos(), TimeUnit.NANOSECONDS);
            poll = null;
            List<HistoryEvent> events = response.getHistory().getEventsList();
            closed = events.stream().anyMatch(Statuses::closes);
            token = response.getNextPageToken().isEmpty() ? token : response.getNextPageToken();
            return events;
        } catch (TimeoutException notYet) {
            return List.of();
        } catch (ExecutionException failure) {
            poll = null;
            throw failure.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }
}
