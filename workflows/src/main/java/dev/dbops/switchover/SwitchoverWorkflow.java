package dev.dbops.switchover;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Switches over to a caught-up replica, and succeeds once the other members replicate from the new primary. */
@WorkflowInterface
public interface SwitchoverWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Switchover")
    OperationStatus run(SwitchoverRequest request);
}
