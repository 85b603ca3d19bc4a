package dev.dbops.backup;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.Descriptor;
import dev.dbops.definition.Operation;
import dev.dbops.definition.Reversal;
import dev.dbops.lifecycle.TakeBackup;
import dev.dbops.operation.OperationStatus;

/** Takes no place in the queue: a backup may last hours, and must not keep a switchover waiting. */
public final class BackupWorkflowImpl extends Operation implements BackupWorkflow {
    public static final Descriptor DESCRIPTOR = new Descriptor(
            BackupRequest.class,
            BackupWorkflowImpl.class,
            Availability.Need.RUNNING,
            false,
            Reversal.none("a backup has no inverse, and dbops restores none"));

    @Override
    public OperationStatus run(BackupRequest request) {
        return carryOut(DESCRIPTOR, request, TakeBackup::plan);
    }
}
