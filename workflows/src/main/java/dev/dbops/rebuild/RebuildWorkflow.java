package dev.dbops.rebuild;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Gives a replica a fresh copy of the data, and succeeds once it is replicating from the primary. */
@WorkflowInterface
public interface RebuildWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Rebuild")
    OperationStatus run(RebuildRequest request);
}
