package dev.dbops.steps;

import dev.dbops.cluster.BackupAges;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the backup methods that a cluster already has, such as "CronJob pg-dump". Backups change nothing, so they skip the operation queue. */
@ActivityInterface
public interface BackupActivities {
    /** Returns the cluster's backup methods. Refuses if there are none, or if any of them cannot be started. */
    @ActivityMethod(name = "FindBackupMethods")
    @OutsideTheQueue
    List<String> findBackupMethods(ClusterRef cluster);

    /** Returns a description of the outage that the backup causes, or null if clients can keep writing. */
    @ActivityMethod(name = "FindBackupOutage")
    @OutsideTheQueue
    @Nullable
    String findBackupOutage(ClusterRef cluster, String method);

    /** Waits until no backup that uses this method is running, then returns a name for the new backup. */
    @ActivityMethod(name = "NameBackup")
    @OutsideTheQueue
    String nameBackup(ClusterRef cluster, String method, Duration limit);

    /** Starts the backup, unless a backup with this name already exists. */
    @ActivityMethod(name = "StartBackup")
    @OutsideTheQueue
    void startBackup(ClusterRef cluster, String method, String name);

    /** Waits for the backup, and returns the completed object, such as "Job pg-dump-1". Fails with the backup's own error if it failed. */
    @ActivityMethod(name = "AwaitBackup")
    @OutsideTheQueue
    String awaitBackup(ClusterRef cluster, String method, String name, Duration limit);

    /** Returns a running backup of the cluster, even if dbops did not start it, or null if none. */
    @ActivityMethod(name = "FindRunningBackup")
    @OutsideTheQueue
    @Nullable
    String findRunningBackup(ClusterRef cluster);

    /** Waits until no backup is running, and returns null. If the time limit passes first, returns the backup that is still running. */
    @ActivityMethod(name = "AwaitNoBackup")
    @OutsideTheQueue
    @Nullable
    String awaitNoBackup(ClusterRef cluster, Duration limit);

    /** Returns when the cluster was last backed up, and when a drill last passed. */
    @ActivityMethod(name = "ReadBackupAges")
    @OutsideTheQueue
    BackupAges readBackupAges(ClusterRef cluster);
}
