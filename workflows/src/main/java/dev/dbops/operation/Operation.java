package dev.dbops.operation;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Approver;
import dev.dbops.queue.Turn;
import io.temporal.failure.ApplicationFailure;
import org.jspecify.annotations.Nullable;

/** The base of every operation's workflow, which adds only its planner. */
public abstract class Operation implements OperationWorkflow {
    private final Turn turn = new Turn();
    private @Nullable Lifecycle lifecycle;

    /** Makes a plan from a snapshot, or refuses. It may gather more facts through the run, but changes nothing. */
    @FunctionalInterface
    public interface Planner {
        Plan plan(Cluster cluster, Run run);
    }

    protected final OperationStatus carryOut(@Nullable OperationRequest request, Planner planner) {
        if (request == null) {
            throw ApplicationFailure.newNonRetryableFailure("the workflow was started without a request", Refusal.TYPE);
        }
        lifecycle = new Lifecycle(request, planner, turn);
        return lifecycle.run();
    }

    @Override
    public final OperationStatus status() {
        if (lifecycle == null) {
            throw new IllegalStateException("the request could not be read");
        }
        return lifecycle.status();
    }

    @Override
    public final void approve(@Nullable Approver approver) {
        if (lifecycle != null) {
            lifecycle.approve(approver);
        }
    }

    @Override
    public final void queueMoved() {
        turn.wake();
    }
}
