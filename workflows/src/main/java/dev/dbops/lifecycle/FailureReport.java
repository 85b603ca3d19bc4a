package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.lifecycle.ExecutionContext.Purpose;
import dev.dbops.operation.FinalState;
import io.temporal.failure.TemporalFailure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Builds the final message of a failed or cancelled operation: the cause, the state of the database, and what to do. */
final class FailureReport {
    private static final Duration CHECK_LIMIT = Duration.ofSeconds(30);

    private final Execution execution;
    private final RuntimeException failure;
    private final boolean cancelRequested;
    private String state = "";
    private @Nullable Cluster after;

    FailureReport(Execution execution, RuntimeException failure) {
        this.execution = execution;
        this.failure = failure;
        this.cancelRequested = execution.rootScope.isCancelRequested();
    }

    /** Reads the cluster's state and checks that the database still has its data. Call this method after the rollback. */
    void observe() {
        ExecutionContext context = execution.context(Purpose.UNDO, CHECK_LIMIT, "check the state after the rollback");
        if (!execution.acted || LostPlace.caused(failure) || !REFUSES_HARM.applies()) {
            return;
        }
        try {
            after = context.observe();
            state = ". Now: "
                    + after.components().stream().map(FailureReport::describe).collect(joining("; "));
            if (execution.data.loss().isEmpty()) {
                execution.data.confirm(context);
            }
        } catch (TemporalFailure | PermanentFailure uncheckedOrDataLost) {
            state = after == null ? ". Now: the database could not be checked" : state;
        }
    }

    /** Returns whether to report the operation as Cancelled. An operation that lost data is reported as Failed, even if it was cancelled. */
    boolean cancelled() {
        return cancelRequested
                && Failures.isCancellation(failure)
                && execution.data.loss().isEmpty();
    }

    FinalState databaseState() {
        if (!execution.progress.leftovers.isEmpty()) {
            return FinalState.LEFT_CHANGED;
        } else if (!execution.mayHaveChangedDatabase()) {
            return FinalState.UNCHANGED;
        } else if (execution.repaired || execution.data.loss().isPresent()) {
            return FinalState.LEFT_CHANGED;
        } else if (after == null) {
            return FinalState.UNKNOWN;
        }
        for (Component before : execution.planned.getFirst().components()) {
            if (after.components().stream().anyMatch(now -> now.name().equals(before.name()) && isWorse(now, before))) {
                return FinalState.LEFT_CHANGED;
            }
        }
        return FinalState.ROLLED_BACK;
    }

    String message() {
        String whole = execution.data.loss().orElseGet(() -> Failures.message(failure));
        String cause = Failures.cause(whole);
        return cancelled() ? whole : cause + state + whole.substring(cause.length());
    }

    /** Returns whether the component is less healthy than before the operation, as when a failed restart leaves a member down. */
    private static boolean isWorse(Component now, Component before) {
        return now.membersWhere(Member::replicating).size()
                        < before.membersWhere(Member::replicating).size()
                || (now.roleProblem().isPresent() && before.roleProblem().isEmpty())
                || (rejectsWrites(now) && !rejectsWrites(before));
    }

    private static boolean rejectsWrites(Component component) {
        return component.survey() != null && component.survey().writeProblem().isPresent();
    }

    private static String describe(Component component) {
        if (component.members().isEmpty()) {
            return component.name() + " is stopped";
        }
        int healthy = component.membersWhere(Member::healthy).size();
        String primary =
                component.primaryOr("no single primary") + (component.primary().isPresent() ? " as primary" : "");
        return component.name() + " has " + healthy + " of "
                + component.replicas() + " members "
                + (component.database().unasked() ? "Ready" : "healthy")
                + (component.hasRoles() && component.database().source() == null ? ", with " + primary : "")
                + (rejectsWrites(component) ? ", and does not accept writes" : "");
    }
}
