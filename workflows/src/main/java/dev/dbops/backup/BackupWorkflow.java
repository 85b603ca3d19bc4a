package dev.dbops.backup;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Runs the backup that the cluster already has, and waits for it. */
@WorkflowInterface
public interface BackupWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Backup")
    OperationStatus run(BackupRequest request);
}
