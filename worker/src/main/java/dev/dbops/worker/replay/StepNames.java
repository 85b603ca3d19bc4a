package dev.dbops.worker.replay;

import dev.dbops.temporal.Payloads;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptorBase;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Compares the steps of a replay with those recorded. Temporal compares only the types of activities, so it would let
 * "restart pg-1" and "restart pg-2" change places, and a run would then restart one twice and the other never.
 */
final class StepNames extends WorkerInterceptorBase {
    private final Map<String, String> byActivityId = new ConcurrentHashMap<>();

    void forget() {
        byActivityId.clear();
    }

    Optional<String> firstDifference(WorkflowExecutionHistory history) {
        for (HistoryEvent event : history.getEvents()) {
            String replayed = byActivityId.get(
                    event.getActivityTaskScheduledEventAttributes().getActivityId());
            if (replayed != null && event.getUserMetadata().hasSummary()) {
                String recorded = Payloads.converter()
                        .fromPayload(event.getUserMetadata().getSummary(), String.class, String.class);
                if (!replayed.equals(recorded)) {
                    return Optional.of("at event " + event.getEventId() + " the run did '" + recorded
                            + "', but this build would '" + replayed + "'");
                }
            }
        }
        return Optional.empty();
    }

    @Override
    public WorkflowInboundCallsInterceptor interceptWorkflow(WorkflowInboundCallsInterceptor next) {
        return new WorkflowInboundCallsInterceptorBase(next) {
            @Override
            public void init(WorkflowOutboundCallsInterceptor outbound) {
                super.init(new WorkflowOutboundCallsInterceptorBase(outbound) {
                    @Override
                    public <R> ActivityOutput<R> executeActivity(ActivityInput<R> input) {
                        ActivityOutput<R> output = super.executeActivity(input);
                        String summary = input.getOptions().getSummary();
                        if (summary != null && output.getActivityId() != null) {
                            byActivityId.put(output.getActivityId(), summary);
                        }
                        return output;
                    }
                });
            }
        };
    }
}
