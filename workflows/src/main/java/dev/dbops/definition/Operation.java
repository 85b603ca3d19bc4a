package dev.dbops.definition;

import dev.dbops.failure.Refusal;
import dev.dbops.hold.Approver;
import dev.dbops.lifecycle.Lifecycle;
import dev.dbops.lifecycle.Procedure;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import dev.dbops.steps.HeldRollouts;
import io.temporal.failure.ApplicationFailure;
import org.jspecify.annotations.Nullable;

/** The base of every operation's workflow, which adds only its descriptor and its planner. */
public abstract class Operation implements OperationWorkflow {

    private @Nullable Lifecycle lifecycle;

    protected final OperationStatus carryOut(
            Descriptor descriptor, @Nullable OperationRequest request, Procedure.Planner planner) {
        if (request == null) {
            throw ApplicationFailure.newNonRetryableFailure("the workflow was started without a request", Refusal.TYPE);
        }
        lifecycle = new Lifecycle(
                request, new Procedure(descriptor.need(), descriptor.queued(), planner, new HeldRollouts(request)));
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
        if (lifecycle != null) {
            lifecycle.queueMoved();
        }
    }
}
