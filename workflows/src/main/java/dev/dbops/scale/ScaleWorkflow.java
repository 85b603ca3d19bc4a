package dev.dbops.scale;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Adds members and waits for them to catch up, or removes replicas. */
@WorkflowInterface
public interface ScaleWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Scale")
    OperationStatus run(ScaleRequest request);
}
