package dev.dbops.reconfigure;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Changes settings. Succeeds only once every member has them; otherwise restores the previous settings. */
@WorkflowInterface
public interface ReconfigureWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Reconfigure")
    OperationStatus run(ReconfigureRequest request);
}
