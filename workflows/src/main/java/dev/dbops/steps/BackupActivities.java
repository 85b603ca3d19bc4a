package dev.dbops.steps;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cluster's own backups. None needs the queue, since none changes the database. A method is named by its title, such as "CronJob pg-dump". */
@ActivityInterface
public interface BackupActivities {
    /** Refuses a cluster that has none, or one that could not be started. */
    @ActivityMethod(name = "FindBackupMethods")
    @OutsideTheQueue
    List<String> findBackupMethods(ClusterRef cluster);

    /** Null where clients can go on writing during it. */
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

    /** Returns what completed, such as "Job pg-dump-1", or fails in the backup's own words. */
    @ActivityMethod(name = "AwaitBackup")
    @OutsideTheQueue
    String awaitBackup(ClusterRef cluster, String method, String name, Duration limit);

    /** Whoever started it. Null if none is running. */
    @ActivityMethod(name = "FindRunningBackup")
    @OutsideTheQueue
    @Nullable
    String findRunningBackup(ClusterRef cluster);

    /** Returns the one that still runs at the limit, or null. */
    @ActivityMethod(name = "AwaitNoBackup")
    @OutsideTheQueue
    @Nullable
    String awaitNoBackup(ClusterRef cluster, Duration limit);
}
