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

    /** Ends a wait for approval. At any other time it does nothing. */
    @SignalMethod(name = APPROVE_SIGNAL)
    void approve(@Nullable Approver approver);

    /** Sent by the operation ahead when it leaves the queue. It only makes this run check the queue again. */
    @SignalMethod(name = TURN_SIGNAL)
    void queueMoved();
}
