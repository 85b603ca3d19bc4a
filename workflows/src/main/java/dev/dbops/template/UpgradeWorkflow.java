package dev.dbops.template;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Changes the image one member at a time, and rolls back if a member does not come back. */
@WorkflowInterface
public interface UpgradeWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Upgrade")
    OperationStatus run(UpgradeRequest request);
}
