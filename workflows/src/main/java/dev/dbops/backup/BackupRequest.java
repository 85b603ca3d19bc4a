package dev.dbops.backup;

import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.restore.RestoreRequest;
import org.jspecify.annotations.Nullable;

/**
 * A request to run every backup method that is configured for the cluster.
 *
 * @param verify whether to restore the backup into a scratch cluster, and check it there
 * @param backup with {@code verify}, an existing backup to check instead of a new one
 */
public record BackupRequest(
        Target target,
        Options options,
        boolean verify,
        @Nullable String backup) implements OperationRequest {
    public BackupRequest(Target target, Options options) {
        this(target, options, false, null);
    }

    public BackupRequest {
        Target.require(target);
        options = Options.orDefault(options);
        RestoreRequest.requireBackupName(backup);
    }

    @Override
    public void validate() {
        options.validate();
        if (!target.components().isEmpty()) {
            throw new Refusal("a backup is of the whole cluster; leave out --component");
        } else if (options.backupFirst()) {
            throw new Refusal("--backup-first cannot be used with dbops backup; leave it out");
        } else if (backup != null && !verify) {
            throw new Refusal("--backup names an existing backup to check; add --verify, or leave it out");
        }
    }

    @Override
    public String summary() {
        return OperationRequest.super.summary() + (verify ? " --verify" : "");
    }

    @Override
    public OperationType type() {
        return OperationType.BACKUP;
    }

    @Override
    public BackupRequest with(Target target, Options options) {
        return new BackupRequest(target, options, verify, backup);
    }
}
