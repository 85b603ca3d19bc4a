package dev.dbops.worker.replay;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.temporal.Payloads;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.common.interceptors.WorkerInterceptorBase;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowInboundCallsInterceptorBase;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptor;
import io.temporal.common.interceptors.WorkflowOutboundCallsInterceptorBase;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks that each activity in a replay acts on the same pod or component as in the recorded history. Temporal compares only activity types,
 * so it would not notice if the restarts of pg-1 and pg-2 were swapped. This class compares arguments instead of step names, because the names
 * may be reworded.
 */
final class StepSubjects extends WorkerInterceptorBase {
    private static final List<String> IDENTIFYING =
            List.of("component", "name", "uid", "wanted", "avoided", "image", "replicas");

    private final Map<String, Call> byActivityId = new ConcurrentHashMap<>();

    private record Call(String type, String summary, List<JsonNode> arguments) {}

    void forget() {
        byActivityId.clear();
    }

    Optional<String> firstDifference(WorkflowExecutionHistory history) {
        for (HistoryEvent event : history.getEvents()) {
            var scheduled = event.getActivityTaskScheduledEventAttributes();
            Call replayed = byActivityId.get(scheduled.getActivityId());
            if (replayed == null) {
                continue;
            }
            List<JsonNode> recorded = scheduled.getInput().getPayloadsList().stream()
                    .map(payload -> json(Payloads.converter().fromPayload(payload, Object.class, Object.class)))
                    .toList();
            // Ignore any extra activity arguments that this build passes and the recorded history lacks.
            List<JsonNode> common =
                    replayed.arguments().stream().limit(recorded.size()).toList();
            if (!subjects(recorded).equals(subjects(common))
                    || !scheduled.getActivityType().getName().equals(replayed.type())) {
                String summary = event.getUserMetadata().hasSummary()
                        ? Payloads.converter()
                                .fromPayload(event.getUserMetadata().getSummary(), String.class, String.class)
                        : scheduled.getActivityType().getName();
                return Optional.of("at event " + event.getEventId() + " the run did '" + summary
                        + "', but this build would '" + replayed.summary() + "'");
            }
        }
        return Optional.empty();
    }

    /** Returns the activity arguments that name its target, such as a pod. Skips capitalised strings, which are durations (PT5M) or enum constants. */
    private static List<String> subjects(List<JsonNode> arguments) {
        return arguments.stream()
                .flatMap(argument -> argument.isValueNode() || argument.path(0).isValueNode()
                        ? Stream.of(argument.toString()).filter(text -> !text.matches("\"[A-Z].*"))
                        : IDENTIFYING.stream()
                                .flatMap(field ->
                                        argument.findValues(field).stream().map(JsonNode::toString)))
                .toList();
    }

    private static JsonNode json(@Nullable Object value) {
        return value == null ? Payloads.json().nullNode() : Payloads.json().valueToTree(value);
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
                        if (output.getActivityId() != null) {
                            String type = input.getActivityName();
                            String summary =
                                    requireNonNullElse(input.getOptions().getSummary(), type);
                            List<JsonNode> arguments = Stream.ofNullable(input.getArgs())
                                    .flatMap(Stream::of)
                                    .map(StepSubjects::json)
                                    .toList();
                            byActivityId.put(output.getActivityId(), new Call(type, summary, arguments));
                        }
                        return output;
                    }
                });
            }
        };
    }
}
