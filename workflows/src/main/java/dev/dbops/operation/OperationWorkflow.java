package dev.dbops.operation;

import dev.dbops.hold.Approver;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import org.jspecify.annotations.Nullable;

/** The query and the signals of every operation's workflow. */
@WorkflowInterface
public interface OperationWorkflow {
    String APPROVE_SIGNAL = "approve";
    String TURN_SIGNAL = "queueMoved";

    @QueryMethod(name = "status")
    OperationStatus status();

    /** Approves the operation if it is waiting for approval. At any other time, the signal is ignored. */
    @SignalMethod(name = APPROVE_SIGNAL)
    void approve(@Nullable Approver approver);

    /** Makes this operation recheck its place in the cluster's queue. The operation ahead sends this signal when it leaves the queue. */
    @SignalMethod(name = TURN_SIGNAL)
    void queueMoved();
}
