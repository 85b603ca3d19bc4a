package dev.dbops.reconfigure;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Changes database settings. Succeeds only once every member has the new values, and otherwise restores the previous values. */
@WorkflowInterface
public interface ReconfigureWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Reconfigure")
    OperationStatus run(ReconfigureRequest request);
}
