package dev.dbops.backup;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.steps.TakeBackup;

/** Runs a backup without joining the cluster's operation queue, because a backup may take hours and must not delay a switchover. */
public final class BackupWorkflowImpl extends Operation implements BackupWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            BackupRequest.class,
            BackupWorkflowImpl.class,
            Availability.Need.RUNNING,
            false,
            FinishedOperation.none("a backup has no inverse, and dbops does not restore backups"));

    @Override
    public OperationStatus run(BackupRequest request) {
        return carryOut(DEFINITION, request, TakeBackup::plan);
    }
}
