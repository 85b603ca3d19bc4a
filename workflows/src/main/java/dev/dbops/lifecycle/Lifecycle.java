package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Approver;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Phase;
import dev.dbops.operation.PlanKeys;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import org.jspecify.annotations.Nullable;

/**
 * The life of every operation: be admitted, plan from fresh facts, take the steps, check the result, and undo on failure or
 * cancellation. Nothing of the cluster changes before this run is at the front of its queue.
 */
public final class Lifecycle {
    private static final int MOST_STARTS = 3;

    private final Procedure procedure;
    private final Execution execution;
    private final Progress progress;
    private final Admission admission;
    private final Events events;

    public Lifecycle(OperationRequest request, Procedure procedure) {
        this.procedure = procedure;
        this.execution = new Execution(request);
        this.progress = execution.progress;
        this.admission = new Admission(execution, procedure);
        this.events = new Events(request);
    }

    public OperationStatus run() {
        Promise<Void> unused = execution.whole.getCancellationRequest().thenApply(reason -> {
            progress.enter(Phase.CANCELLING, "stopping at a safe point");
            return null;
        });
        try {
            Run checking = admission.receive();
            if (execution.request.options().dryRun()) {
                admission.rehearse(checking);
                return end(Phase.SUCCEED, "dry run: nothing was changed");
            }
            Cluster checked = admission.check(checking);
            requireConfirmed(checked, checking);
            carryOutInTurn(checked);
        } catch (RuntimeException failure) {
            throw abandon(failure);
        }
        boolean late = execution.whole.isCancelRequested();
        return end(Phase.SUCCEED, late ? "done; the cancellation came after the last safe point" : "done");
    }

    public OperationStatus status() {
        return progress.status();
    }

    public void approve(@Nullable Approver approver) {
        execution.gate.approvals.receive(approver);
    }

    public void queueMoved() {
        admission.turn.wake();
    }

    /** A run that finds that it no longer holds the cluster, as after a reset, queues again and plans afresh. */
    private void carryOutInTurn(Cluster checked) {
        for (int starts = 1; ; starts++) {
            try {
                carryOut(admission.awaitGoAhead(checked));
                return;
            } catch (RuntimeException failure) {
                if (!SAFE_BY_DEFAULT.applies() || !LostPlace.caused(failure) || starts == MOST_STARTS) {
                    throw failure;
                }
                execution.forgetSteps();
                progress.enter(Phase.PENDING, Failures.message(failure) + "; starting over");
            }
        }
    }

    private void carryOut(Cluster admitted) {
        Run run = execution.planning(execution.request.options().timeout(), "plan");
        Approvals approvals = execution.gate.approvals;
        progress.enter(Phase.CREATING, "planning");
        approvals.requireApproved(
                () -> procedure.draft(admitted, run), SAFE_BY_DEFAULT.applies() ? Label::key : Label::text);
        requireConfirmed(admitted, run);
        progress.dropPlan();
        Cluster cluster = admitted;
        if (procedure.repairsFirst(cluster)) {
            procedure.repair().carryOut(cluster, new Run(execution, Run.Purpose.REPAIR, run.deadline(), "repair"));
            execution.data.requireNoLoss();
            cluster = run.observe();
        }

        Plan plan = procedure.plan(cluster, run);
        int firstIndex = progress.adopt(plan, cluster);
        if (approvals.outstanding()) {
            approvals.notes(plan, cluster).forEach(progress::warn);
        }
        progress.enter(Phase.RUNNING, "starting");
        events.started();
        execution.carryOut(plan, cluster, firstIndex, run.deadline());
    }

    /** A run that starts over has changed the cluster itself, so its plan is bound to be another. */
    private void requireConfirmed(Cluster cluster, Run run) {
        PlanKeys confirmed = PlanKeys.confirmedForThisRun().orElse(null);
        if (confirmed == null
                || !REFUSES_HARM.applies()
                || execution.acted()
                || cluster.availability().obstacleTo(procedure.need()).isPresent()) {
            return;
        }
        Plan plan = procedure.draft(cluster, run);
        MaterialChange.between(confirmed, plan).ifPresent(change -> {
            progress.show(plan);
            throw new Refusal("the plan is no longer the one that was confirmed: " + change
                    + "; submit the operation again to see the new one");
        });
    }

    /** Undoes the steps, and returns what makes Temporal show the run as failed or cancelled. */
    private TemporalFailure abandon(RuntimeException failure) {
        boolean refused = Failures.isRefusal(failure) && !execution.acted();
        Aftermath aftermath = new Aftermath(execution, failure);
        Workflow.newDetachedCancellationScope(() -> {
                    execution.undo();
                    aftermath.look();
                })
                .run();
        boolean cancelled = aftermath.cancelled();
        String message = aftermath.message();
        if (refused) {
            progress.refuse();
        }
        OperationStatus status = end(cancelled ? Phase.CANCELLED : Phase.FAILED, message);
        return cancelled
                ? new CanceledFailure(message)
                : ApplicationFailure.newNonRetryableFailure(
                        message, refused ? Refusal.TYPE : PermanentFailure.TYPE, status);
    }

    private OperationStatus end(Phase phase, String message) {
        Workflow.newDetachedCancellationScope(() -> {
                    admission.turn.leave(execution.request.target().ref());
                    admission.recordOutcome(phase);
                    events.ended(phase, message);
                })
                .run();
        progress.enter(phase, message);
        return status();
    }
}
