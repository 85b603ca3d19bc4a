package dev.dbops.restore;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Makes a new cluster in the image of the target, and loads a backup into it. */
@WorkflowInterface
public interface RestoreWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Restore")
    OperationStatus run(RestoreRequest request);
}
