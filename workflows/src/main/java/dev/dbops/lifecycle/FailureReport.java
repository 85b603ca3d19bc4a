package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Survey;
import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.time.Deadline;
import io.temporal.failure.TemporalFailure;
import java.time.Duration;
import java.util.Optional;

/** The last word of a run that did not succeed: the cause, then the state of the database, then what to do. */
final class FailureReport {
    private static final Duration TIME_TO_LOOK = Duration.ofSeconds(30);

    private final Execution execution;
    private final RuntimeException failure;
    private final boolean cancelRequested;
    private String state = "";

    FailureReport(Execution execution, RuntimeException failure) {
        this.execution = execution;
        this.failure = failure;
        this.cancelRequested = execution.whole.isCancelRequested();
    }

    /** For once the steps have been undone. */
    void observe() {
        ExecutionContext context = new ExecutionContext(
                execution, ExecutionContext.Purpose.UNDO, new Deadline(TIME_TO_LOOK), "look at what is left");
        if (!execution.acted() || LostPlace.caused(failure) || !REFUSES_HARM.applies()) {
            return;
        }
        try {
            state = ". Now: "
                    + context.observe().components().stream()
                            .map(FailureReport::describe)
                            .collect(joining("; "));
            if (execution.data.loss().isEmpty()) {
                execution.data.confirm(context);
            }
        } catch (TemporalFailure | PermanentFailure unseenOrLost) {
            state = state.isEmpty() ? ". Now: the database could not be looked at" : state;
        }
    }

    /** A loss of data is a failure, whoever has cancelled. */
    boolean cancelled() {
        return cancelRequested
                && Failures.isCancellation(failure)
                && execution.data.loss().isEmpty();
    }

    String message() {
        String whole = execution.data.loss().orElseGet(() -> Failures.message(failure));
        int next = whole.indexOf(Failures.NEXT);
        if (cancelled()) {
            return whole;
        }
        return next < 0 ? whole + state : whole.substring(0, next) + state + whole.substring(next);
    }

    private static String describe(Component component) {
        if (component.members().isEmpty()) {
            return component.name() + " is stopped";
        }
        long well = component.members().stream().filter(Member::healthy).count();
        return component.name() + " has " + well + " of " + component.workload().replicas() + " members "
                + (component.database().unasked() ? "Ready" : "healthy")
                + (component.hasRoles()
                        ? component
                                .primary()
                                .map(primary -> ", with " + primary.name() + " as primary")
                                .orElse(", and no one primary")
                        : "")
                + Optional.ofNullable(component.survey())
                        .flatMap(Survey::writeProblem)
                        .map(problem -> ", and takes no writes")
                        .orElse("");
    }
}
