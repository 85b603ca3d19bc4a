package dev.dbops.activities;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.BackupAges;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Pending;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.BackupMethods;
import dev.dbops.platform.Clusters;
import dev.dbops.recovery.BackupRecords;
import dev.dbops.recovery.BackupTimes;
import dev.dbops.spi.BackupMethod;
import dev.dbops.steps.BackupActivities;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts and monitors backups, using the CronJob or operator backup that is already configured for the cluster. */
public record LiveBackupActivities(Clusters clusters) implements BackupActivities {
    @Override
    public List<String> findBackupMethods(ClusterRef cluster) {
        List<BackupMethod> methods = methods(cluster);
        if (methods.isEmpty()) {
            throw new Refusal(
                    cluster + " has no backup that dbops knows of; " + BackupMethods.advice(clusters.find(cluster)));
        }
        methods.forEach(BackupMethod::check);
        return methods.stream().map(BackupMethod::title).toList();
    }

    @Override
    public @Nullable String findBackupOutage(ClusterRef cluster, String title) {
        return method(cluster, title).outage().orElse(null);
    }

    /** Waits for any running backup to end, then picks the new backup's name. A running backup is not reused, as it may lack recent writes. */
    @Override
    public String nameBackup(ClusterRef cluster, String title, Duration limit) {
        BackupMethod method = method(cluster, title);
        String advice = "give a longer --timeout, or delete the earlier backup if it is stuck";
        return new Wait("an earlier backup to end", limit, advice, method.watched())
                .until(() -> method.running()
                        .<Finding<String>>map(earlier -> Finding.notYet(earlier + " is still running"))
                        .orElseGet(() ->
                                Finding.found(method.nextName(times(cluster).revision()))));
    }

    @Override
    public void startBackup(ClusterRef cluster, String title, String name) {
        ifAllowed(() -> records(cluster).before(name));
        try {
            method(cluster, title).start(name);
        } catch (KubernetesClientException failure) {
            if (!Faults.alreadyExists(failure)) {
                throw failure;
            }
        }
    }

    @Override
    public String awaitBackup(ClusterRef cluster, String title, String name, Duration limit) {
        BackupMethod method = method(cluster, title);
        String advice = "the backup was not stopped; let it end, and give a longer --timeout next time";
        BackupTimes times = times(cluster);
        String completed;
        try {
            completed = new Wait("the backup", limit, advice, method.watched()).until(() -> method.outcome(name));
        } catch (PermanentFailure failure) {
            ifAllowed(() -> times.backupFailed(name));
            throw failure;
        }
        ifAllowed(() -> times.backedUp(name));
        ifAllowed(() -> records(cluster).after(name));
        return completed;
    }

    @Override
    public BackupAges readBackupAges(ClusterRef cluster) {
        return times(cluster).ages();
    }

    /** A quota on Secrets, or an admission policy, must not fail a backup for want of its record. */
    private static void ifAllowed(Runnable recording) {
        try {
            recording.run();
        } catch (KubernetesClientException failure) {
            if (Faults.isTransient(failure)) {
                throw failure;
            }
        }
    }

    private BackupRecords records(ClusterRef cluster) {
        return new BackupRecords(clusters, cluster, clusters.recentlyFound(cluster));
    }

    private BackupTimes times(ClusterRef cluster) {
        return new BackupTimes(clusters.api(), cluster, clusters.recentlyFound(cluster));
    }

    @Override
    public @Nullable String findRunningBackup(ClusterRef cluster) {
        return running(methods(cluster)).orElse(null);
    }

    @Override
    public @Nullable String awaitNoBackup(ClusterRef cluster, Duration limit) {
        List<BackupMethod> methods = methods(cluster);
        try {
            List<Watchable<? extends HasMetadata>> watched = new ArrayList<>();
            methods.forEach(method -> watched.addAll(method.watched()));
            new Wait("a backup to end", limit, "try again later", watched)
                    .until(() ->
                            Finding.unless(running(methods).map(backup -> new Pending(backup + " is still running"))));
            return null;
        } catch (PermanentFailure failure) {
            if (Heartbeat.spentInAll().compareTo(limit) < 0) {
                throw failure; // not a timeout, but a real error such as a missing RBAC permission
            }
            return running(methods).orElse(null);
        }
    }

    static Optional<String> running(List<BackupMethod> methods) {
        return methods.stream().flatMap(method -> method.running().stream()).findFirst();
    }

    private List<BackupMethod> methods(ClusterRef cluster) {
        return BackupMethods.of(clusters.api(), cluster, clusters.find(cluster));
    }

    private BackupMethod method(ClusterRef cluster, String title) {
        return methods(cluster).stream()
                .filter(method -> method.title().equals(title))
                .findFirst()
                .orElseThrow(() -> new PermanentFailure(
                        cluster + " is no longer backed up with " + title + "; submit the operation again"));
    }
}
