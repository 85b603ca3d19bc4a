package dev.dbops.backup;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Runs the cluster's existing backup method, such as a CronJob, and waits for it to finish. */
@WorkflowInterface
public interface BackupWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Backup")
    OperationStatus run(BackupRequest request);
}
