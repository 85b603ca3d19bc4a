package dev.dbops.expose;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Adds, changes or removes Services. Succeeds once the removed Services are gone, and the others have an address and a Ready endpoint. */
@WorkflowInterface
public interface ExposeWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Expose")
    OperationStatus run(ExposeRequest request);
}
