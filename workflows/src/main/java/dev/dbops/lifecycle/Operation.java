package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Approver;
import dev.dbops.identity.Canceller;
import dev.dbops.lifecycle.ExecutionContext.Purpose;
import dev.dbops.operation.FinalState;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import dev.dbops.operation.Phase;
import dev.dbops.plan.Plan;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import org.jspecify.annotations.Nullable;

/**
 * The base class of every operation's workflow. It waits for its turn in the cluster's queue, plans from the cluster's current state, runs the
 * steps and verifies the result. After a failure or a cancellation it rolls the steps back. Nothing in the cluster changes before the
 * operation is first in the queue.
 */
public abstract class Operation implements OperationWorkflow {
    private static final int MAX_STARTS = 3;

    private @Nullable Execution current;
    private @Nullable OperationStatus unreadable;

    /** A fleet approves its operations as it starts them. Temporal delivers such an early signal before it calls the workflow's method. */
    private @Nullable Approver earlyApproval;

    protected final OperationStatus carryOut(
            OperationDefinition definition, @Nullable OperationRequest request, Plan.Planner planner) {
        if (request == null) {
            unreadable = UnreadableRun.publish();
            throw ApplicationFailure.newNonRetryableFailure(unreadable.message(), Refusal.TYPE, unreadable);
        }
        Execution execution = new Execution(request, new Planning(definition, planner));
        current = execution;
        if (earlyApproval != null) {
            approve(earlyApproval);
        }
        Promise<Void> unused = execution.rootScope.getCancellationRequest().thenApply(reason -> {
            execution.progress.enter(Phase.CANCELLING, "stopping at a safe point");
            return null;
        });
        try {
            ExecutionContext checking = execution.admission.receive();
            if (request.options().dryRun()) {
                execution.admission.showPlan(checking);
                return end(execution, Phase.SUCCEED, "dry run: nothing was changed", FinalState.UNCHANGED);
            }
            Cluster checked = execution.admission.check(checking);
            execution.planning.requireConfirmed(checked, checking);
            runInTurn(execution, checked);
        } catch (RuntimeException failure) {
            throw rollBack(execution, failure);
        }
        boolean late = execution.rootScope.isCancelRequested();
        String message = late ? "done; the cancellation came too late to stop the operation" : "done";
        FinalState state = execution.mayHaveChangedDatabase() ? FinalState.AS_REQUESTED : FinalState.UNCHANGED;
        return end(execution, Phase.SUCCEED, message, state);
    }

    /** Plans and runs the operation when its turn comes. Starts over if it loses its place in the queue, as after a Temporal workflow reset. */
    private static void runInTurn(Execution execution, Cluster checked) {
        for (int starts = 1; ; starts++) {
            try {
                planAndRun(execution, execution.admission.awaitGoAhead(checked));
                return;
            } catch (RuntimeException failure) {
                if (!SAFE_BY_DEFAULT.applies() || !LostPlace.caused(failure) || starts == MAX_STARTS) {
                    throw failure;
                }
                execution.forgetSteps();
                execution.progress.enter(Phase.PENDING, Failures.message(failure) + "; starting over");
            }
        }
    }

    private static void planAndRun(Execution execution, Cluster admitted) {
        ExecutionContext context =
                execution.context(Purpose.PLANNING, execution.request.options().timeout(), "plan");
        Planning planning = execution.planning;
        Approvals approvals = execution.pauses.approvals;
        Progress progress = execution.progress;

        progress.enter(Phase.CREATING, "planning");
        approvals.requireApproved(() -> planning.preview(admitted, context));
        planning.requireConfirmed(admitted, context);
        progress.dropPlan();
        Cluster cluster = planning.repair(admitted, context);
        Plan plan = planning.plan(cluster, context);
        int firstIndex = progress.adopt(plan, cluster);
        if (approvals.outstanding()) {
            approvals.notes(plan, cluster).forEach(progress::warn);
        }

        progress.enter(Phase.RUNNING, "starting");
        execution.events.started();
        execution.run(plan, cluster, firstIndex, context.deadline());
    }

    /** Rolls the operation back, and returns the exception that makes Temporal show the workflow as failed or cancelled. */
    private static TemporalFailure rollBack(Execution execution, RuntimeException failure) {
        boolean refused = Failures.isRefusal(failure) && !execution.acted;
        FailureReport report = new FailureReport(execution, failure);
        Workflow.newDetachedCancellationScope(() -> {
                    execution.undo();
                    report.observe();
                })
                .run();
        execution.progress.refused = refused;
        String message = report.message();
        OperationStatus status =
                end(execution, report.cancelled() ? Phase.CANCELLED : Phase.FAILED, message, report.databaseState());
        return report.cancelled()
                ? new CanceledFailure(message)
                : ApplicationFailure.newNonRetryableFailure(
                        message, refused ? Refusal.TYPE : PermanentFailure.TYPE, status);
    }

    private static OperationStatus end(Execution execution, Phase phase, String message, FinalState state) {
        Workflow.newDetachedCancellationScope(() -> {
                    execution.admission.ticket.leave(execution.request.target().ref());
                    execution.admission.recordOutcome(phase);
                    execution.events.ended(phase, message);
                })
                .run();
        execution.progress.canceller = Canceller.ofThisRun(execution.rootScope).orElse(null);
        execution.progress.end(phase, message, state);
        return execution.progress.status();
    }

    @Override
    public final OperationStatus status() {
        return current != null ? current.progress.status() : requireNonNull(unreadable, "the run has not started");
    }

    @Override
    public final void approve(@Nullable Approver approver) {
        if (current != null) {
            current.pauses.approvals.receive(approver);
        } else if (approver != null && approver.wholeFleet()) {
            earlyApproval = approver;
        }
    }

    @Override
    public final void queueMoved() {
        if (current != null) {
            current.admission.ticket.wake();
        }
    }
}
