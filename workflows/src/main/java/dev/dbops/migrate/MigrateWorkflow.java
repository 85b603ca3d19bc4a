package dev.dbops.migrate;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Moves a PostgreSQL and its clients into another cluster, or back, or ends the way back. */
@WorkflowInterface
public interface MigrateWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Migrate")
    OperationStatus run(MigrateRequest request);
}
