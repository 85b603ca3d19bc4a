package dev.dbops.stop;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Saves the replica counts and scales the cluster to zero, keeping its volumes. */
@WorkflowInterface
public interface StopWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Stop")
    OperationStatus run(StopRequest request);
}
