package dev.dbops.restore;

import dev.dbops.copy.Copy;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Loads a backup into a {@link Copy}, and checks the result. They only read the source. */
@ActivityInterface
public interface RestoreActivities {
    /** The user's Jobs that run against a copy. Each is named in the source's annotation dbops.dev/restore or dbops.dev/verify. */
    enum UserJob {
        RESTORE,
        VERIFY
    }

    /**
     * How a cluster's backups are loaded and checked.
     *
     * @param restore the CronJob that loads a backup, or null if the cluster's operator recovers it
     * @param verify the CronJob with the user's own checks, if any
     */
    record Method(@Nullable String restore, @Nullable String verify) {}

    /**
     * A backup to load.
     *
     * @param name the name to ask for, or null for the newest
     * @param takenAt null if it is unknown when the backup was taken, or which one the restore Job will load
     * @param recordedAs the name under which dbops recorded the source's contents at this backup, if it did
     */
    record Backup(
            @Nullable String name,
            @Nullable String recordedAs,
            @Nullable Instant takenAt) {}

    /**
     * What a copy holds.
     *
     * @param comparedWith what the copy was compared with, or null if there was nothing to compare it with
     * @param problem what the copy lacks, or null if nothing
     */
    record Findings(
            int databases,
            int tables,
            @Nullable String comparedWith,
            @Nullable String problem) {}

    /** Refuses if the source has no way to be restored, or if one of its Jobs could write to the source. */
    @ActivityMethod(name = "FindRestoreMethod")
    Method findRestoreMethod(Copy copy);

    /** Returns what is known of the named backup, or of the newest. {@code justTaken} says that this operation took it. */
    @ActivityMethod(name = "FindBackup")
    Backup findBackup(Copy copy, @Nullable String name, boolean justTaken);

    /** Runs the Job once, and fails if it fails. Returns the errors in the log of a Job that completed, or null if there are none. */
    @ActivityMethod(name = "RunJobOnCopy")
    @Nullable
    String runJobOnCopy(Copy copy, UserJob job, @Nullable String backup, Duration limit);

    /** Disables restored subscriptions and replication, then compares the copy with the source. A drill's indexes are checked too. */
    @ActivityMethod(name = "CheckCopy")
    Findings checkCopy(Copy copy, Backup backup, Duration limit);

    /** Records that a drill of the source has passed. */
    @ActivityMethod(name = "RecordDrill")
    void recordDrill(Copy copy);
}
