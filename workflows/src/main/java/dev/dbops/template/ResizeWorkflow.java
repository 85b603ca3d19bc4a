package dev.dbops.template;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Changes CPU and memory one member at a time, and rolls back if a member does not come back. */
@WorkflowInterface
public interface ResizeWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Resize")
    OperationStatus run(ResizeRequest request);
}
