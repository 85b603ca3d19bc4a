package dev.dbops.stop;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Records the sizes and takes the members down, keeping their volumes. */
@WorkflowInterface
public interface StopWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Stop")
    OperationStatus run(StopRequest request);
}
