package dev.dbops.operation;

import dev.dbops.queue.QueueActivities;
import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;

/** What every operation's workflow answers to. */
@WorkflowInterface
public interface OperationWorkflow {
    @QueryMethod(name = "status")
    OperationStatus status();

    /** Sent by the operation ahead as it leaves the queue. Only a hint to look again. */
    @SignalMethod(name = QueueActivities.TURN_SIGNAL)
    void queueMoved();
}
