package dev.dbops.expand;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Expands PVCs, and succeeds once they report the new capacity. */
@WorkflowInterface
public interface ExpandWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Expand")
    OperationStatus run(ExpandRequest request);
}
