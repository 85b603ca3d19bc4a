package dev.dbops.steps;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a cluster's own backups, outside the queue since they change nothing. A backup method is named like "CronJob pg-dump". */
@ActivityInterface
public interface BackupActivities {
    /** Refuses if the cluster has no backup method, or has one that cannot be started. */
    @ActivityMethod(name = "FindBackupMethods")
    @OutsideTheQueue
    List<String> findBackupMethods(ClusterRef cluster);

    /** The outage that the backup causes, or null if clients can keep writing. */
    @ActivityMethod(name = "FindBackupOutage")
    @OutsideTheQueue
    @Nullable
    String findBackupOutage(ClusterRef cluster, String method);

    /** Waits until no backup by this method is running, and chooses the name of the next. */
    @ActivityMethod(name = "NameBackup")
    @OutsideTheQueue
    String nameBackup(ClusterRef cluster, String method, Duration limit);

    /** Does nothing if one of that name exists. */
    @ActivityMethod(name = "StartBackup")
    @OutsideTheQueue
    void startBackup(ClusterRef cluster, String method, String name);

    /** Returns what completed, such as "Job pg-dump-1", or fails with the backup's own error. */
    @ActivityMethod(name = "AwaitBackup")
    @OutsideTheQueue
    String awaitBackup(ClusterRef cluster, String method, String name, Duration limit);

    /** A backup that is running, whoever started it, or null. */
    @ActivityMethod(name = "FindRunningBackup")
    @OutsideTheQueue
    @Nullable
    String findRunningBackup(ClusterRef cluster);

    /** Returns the backup that is still running at the time limit, or null. */
    @ActivityMethod(name = "AwaitNoBackup")
    @OutsideTheQueue
    @Nullable
    String awaitNoBackup(ClusterRef cluster, Duration limit);
}
