package dev.dbops.backup;

import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;

/** A request to run every backup method that is configured for the cluster. */
public record BackupRequest(Target target, Options options) implements OperationRequest {
    public BackupRequest {
        Target.require(target);
        options = Options.orDefault(options);
    }

    @Override
    public void validate() {
        options.validate();
        if (!target.components().isEmpty()) {
            throw new Refusal("a backup is of the whole cluster; leave out --component");
        } else if (options.backupFirst()) {
            throw new Refusal("--backup-first cannot be used with dbops backup; leave it out");
        }
    }

    @Override
    public OperationType type() {
        return OperationType.BACKUP;
    }

    @Override
    public BackupRequest with(Target target, Options options) {
        return new BackupRequest(target, options);
    }
}
