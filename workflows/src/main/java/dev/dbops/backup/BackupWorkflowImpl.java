package dev.dbops.backup;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.restore.RestorePlanner;
import dev.dbops.steps.TakeBackup;

/** Runs a backup without joining the cluster's operation queue, because a backup may take hours and must not delay a switchover. */
public final class BackupWorkflowImpl extends Operation implements BackupWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            BackupRequest.class,
            BackupWorkflowImpl.class,
            Availability.Need.RUNNING,
            false,
            FinishedOperation.none("a backup has no inverse; 'dbops restore' loads one into a new cluster"));

    /** A drill of an existing backup needs only the source's definition. */
    private static final OperationDefinition OF_EXISTING = new OperationDefinition(
            BackupRequest.class, BackupWorkflowImpl.class, Availability.Need.ANY, false, DEFINITION.inverse());

    @Override
    public OperationStatus run(BackupRequest request) {
        return carryOut(
                request != null && request.backup() != null ? OF_EXISTING : DEFINITION,
                request,
                (cluster, context) -> request.verify()
                        ? RestorePlanner.drill(cluster, request.backup(), context)
                        : TakeBackup.plan(cluster, context));
    }
}
