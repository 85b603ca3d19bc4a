package dev.dbops.stop;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Starts a stopped cluster with the replica counts that it had before the stop. */
@WorkflowInterface
public interface StartWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Start")
    OperationStatus run(StartRequest request);
}
