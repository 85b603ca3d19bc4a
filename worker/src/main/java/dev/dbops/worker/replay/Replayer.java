package dev.dbops.worker.replay;

import dev.dbops.managementcenter.kubernetes.ManagementCenters;
import dev.dbops.registry.Registry;
import io.temporal.api.history.v1.History;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.common.metadata.POJOWorkflowImplMetadata;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Replays recorded Temporal histories against this build's workflow code, one at a time, without polling for tasks or running activities. */
final class Replayer {
    /** Every workflow that a worker can register, on any of its task queues. */
    static final List<Class<?>> WORKFLOWS = Stream.concat(
                    Registry.WORKFLOWS.stream(), ManagementCenters.WORKFLOWS.stream())
            .toList();

    private final StepSubjects steps = new StepSubjects();
    private final Worker worker;

    Replayer(WorkflowClient temporal, List<Class<?>> workflows) {
        WorkerFactoryOptions recording =
                WorkerFactoryOptions.newBuilder().setWorkerInterceptors(steps).build();
        // Use a long deadlock timeout, so that a slow machine is not mistaken for incompatible workflow code.
        WorkerOptions patient = WorkerOptions.newBuilder()
                .setDefaultDeadlockDetectionTimeout(60_000)
                .build();
        worker = WorkerFactory.newInstance(temporal, recording).newWorker("replay", patient);
        worker.registerWorkflowImplementationTypes(workflows.toArray(Class<?>[]::new));
    }

    static List<String> workflowTypes() {
        return WORKFLOWS.stream()
                .flatMap(type -> POJOWorkflowImplMetadata.newInstance(type).getWorkflowMethods().stream())
                .map(method -> method.getName())
                .toList();
    }

    /** Replays the history, and returns the first difference from what this build's workflow code does, or empty if none. */
    Optional<String> firstMismatch(WorkflowExecutionHistory recorded) {
        // Drop Terminated and TimedOut events, which the Temporal SDK cannot replay and workflow code never sees.
        List<HistoryEvent> events = recorded.getEvents().stream()
                .filter(event -> !event.hasWorkflowExecutionTerminatedEventAttributes()
                        && !event.hasWorkflowExecutionTimedOutEventAttributes())
                .toList();
        if (events.stream().noneMatch(HistoryEvent::hasWorkflowTaskCompletedEventAttributes)) {
            return Optional.empty();
        }
        WorkflowExecutionHistory history = new WorkflowExecutionHistory(
                History.newBuilder().addAllEvents(events).build(),
                recorded.getWorkflowExecution().getWorkflowId());
        steps.forget();
        try {
            worker.replayWorkflowExecution(history);
        } catch (Exception mismatch) {
            return steps.firstDifference(history).or(() -> Optional.of(rootCause(mismatch)));
        }
        return steps.firstDifference(history);
    }

    /** Returns the root cause of a replay error, whose message from the Temporal SDK contains a whole stack trace. */
    private static String rootCause(Exception mismatch) {
        String trace = String.valueOf(mismatch.getMessage()).replaceFirst("(?s)^query failure .*?, error=", "");
        return trace.lines()
                .reduce((cause, line) -> line.startsWith("Caused by: ") ? line : cause)
                .orElse(mismatch.toString())
                .replaceFirst("^Caused by: ", "");
    }
}
