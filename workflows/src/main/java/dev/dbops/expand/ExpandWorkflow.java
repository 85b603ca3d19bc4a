package dev.dbops.expand;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Grows volumes, and succeeds once their real capacity has grown. */
@WorkflowInterface
public interface ExpandWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Expand")
    OperationStatus run(ExpandRequest request);
}
