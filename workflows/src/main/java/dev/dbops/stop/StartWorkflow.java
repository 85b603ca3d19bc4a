package dev.dbops.stop;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Brings a stopped cluster back at the size that it had. */
@WorkflowInterface
public interface StartWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Start")
    OperationStatus run(StartRequest request);
}
