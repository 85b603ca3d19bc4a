package dev.dbops.worker;

import com.google.common.base.Throwables;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.BackupAges;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.platform.BackupMethods;
import dev.dbops.platform.Clusters;
import dev.dbops.recovery.BackupTimes;
import dev.dbops.spi.ManagedCluster;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The age of each cluster's last backup and drill. Kubernetes is read only when Prometheus scrapes, so an idle worker stays silent. */
final class BackupGauges {
    private static final Logger LOG = LoggerFactory.getLogger(BackupGauges.class);
    private static final Duration READ_EVERY = Duration.ofMinutes(1);

    /** A slower reading goes on in the background, for the next scrape. */
    private static final long WAIT_SECONDS = 3;

    private final Clusters clusters;
    private final MultiGauge backups;
    private final MultiGauge drills;
    private CompletableFuture<Void> reading = CompletableFuture.completedFuture(null);
    private Instant due = Instant.EPOCH;

    BackupGauges(Clusters clusters, MeterRegistry registry) {
        this.clusters = clusters;
        backups = MultiGauge.builder("dbops_backup_age_seconds").register(registry);
        drills = MultiGauge.builder("dbops_drill_age_seconds").register(registry);
    }

    synchronized void refresh() {
        if (reading.isDone() && Instant.now().isAfter(due)) {
            due = Instant.now().plus(READ_EVERY);
            reading = CompletableFuture.runAsync(this::read).exceptionally(failure -> {
                LOG.warn(
                        "The ages of the backups could not be read: {}",
                        Faults.describe(Throwables.getRootCause(failure)));
                return null;
            });
            reading.copy()
                    .completeOnTimeout(null, WAIT_SECONDS, TimeUnit.SECONDS)
                    .join();
        }
    }

    private void read() {
        Map<ClusterRef, BackupAges> ages = new HashMap<>();
        Clusters finder = clusters.withCache();
        for (ClusterRef ref : finder.mayHaveBackups()) {
            try {
                ManagedCluster cluster = finder.find(ref);
                if (BackupMethods.exist(cluster)) {
                    ages.put(ref, new BackupTimes(finder.api(), ref, cluster).ages());
                }
            } catch (Refusal gone) {
                LOG.debug("{} has no ages: {}", ref, gone.getMessage());
            }
        }
        publish(backups, ages, BackupAges::lastBackupAt);
        publish(drills, ages, BackupAges::lastDrillAt);
    }

    /** A cluster that never had one is infinitely old, so that an alert on the age fires for it too. */
    private static void publish(
            MultiGauge gauge, Map<ClusterRef, BackupAges> ages, Function<BackupAges, @Nullable Instant> which) {
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        ages.forEach((ref, its) -> {
            Instant time = which.apply(its);
            rows.add(MultiGauge.Row.of(
                    Tags.of("database_namespace", ref.namespace(), "database", ref.name()),
                    () -> time == null
                            ? Double.POSITIVE_INFINITY
                            : (double) Duration.between(time, Instant.now()).toSeconds()));
        });
        gauge.register(rows, true);
    }
}
