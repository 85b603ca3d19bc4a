package dev.dbops.restore;

import dev.dbops.copy.Copy;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.Permission;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A request to load a backup of the target into a new cluster.
 *
 * @param to the new cluster's name
 * @param backup the backup's name; null for the newest
 * @param time the point in time to recover to, on CloudNativePG
 */
public record RestoreRequest(
        Target target,
        Options options,
        String to,
        @Nullable String backup,
        @Nullable Instant time) implements OperationRequest {
    private static final Pattern BACKUP = Pattern.compile("[A-Za-z0-9][-\\w.:+@/]{0,252}");

    public RestoreRequest {
        Target.require(target);
        options = Options.orDefault(options);
        Copy.requireName(to);
        requireBackupName(backup);
    }

    /** The name reaches the user's Job in a variable, where it may become part of a path or a command. */
    public static void requireBackupName(@Nullable String backup) {
        if (backup != null && (!BACKUP.matcher(backup).matches() || backup.contains(".."))) {
            throw new Refusal("'" + backup
                    + "' is not a valid name for a backup; use letters, digits and -_.:+@/, as in pg-dump-29012345");
        }
    }

    @Override
    public void validate() {
        options.validate();
        if (!target.components().isEmpty()) {
            throw new Refusal("a restore is of the whole database; leave out --component");
        } else if (to.equals(target.cluster())) {
            throw new Refusal(
                    "a restore never writes to an existing cluster; give --to a new name, such as " + to + "-restored");
        } else if (backup != null && time != null) {
            throw new Refusal("give either --backup or --time, not both");
        } else if (options.backupFirst()) {
            throw new Refusal("a restore does not change " + target.cluster()
                    + ", and a new backup would become the newest; leave out --backup-first");
        }
    }

    /** The source's window protects the source, which a restore does not touch. */
    @Override
    public boolean ignoresWindows() {
        return options.holds().window() == null;
    }

    @Override
    public List<Permission> extraPermissions() {
        return List.of(Permission.onDatabase(type().verb(), target.namespace(), to));
    }

    @Override
    public String summary() {
        return "restore " + target.ref() + " to " + to;
    }

    @Override
    public OperationType type() {
        return OperationType.RESTORE;
    }

    @Override
    public RestoreRequest with(Target target, Options options) {
        return new RestoreRequest(target, options, to, backup, time);
    }
}
