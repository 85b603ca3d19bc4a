package dev.dbops.describe;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.failover.FailoverActivities;
import dev.dbops.failover.Outage;
import dev.dbops.failure.Failures;
import dev.dbops.migrate.MigrationActivities;
import dev.dbops.queue.QueueActivities;
import dev.dbops.steps.BackupActivities;
import dev.dbops.temporal.Stubs;
import dev.dbops.temporal.VersionMarker;
import io.temporal.failure.ActivityFailure;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs {@code dbops describe} without joining the cluster's operation queue, so that it responds even while an operation is running. */
public final class DescribeWorkflowImpl implements DescribeWorkflow {
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final Duration SURVIVORS_LIMIT = Duration.ofMinutes(1);

    @Override
    public Description run(ClusterRef cluster) {
        ClusterActivities clusters = Stubs.of(ClusterActivities.class, "inspect " + cluster, LIMIT);
        Cluster seen = SAFE_BY_DEFAULT.applies() ? clusters.survey(cluster, false) : clusters.observe(cluster);
        Map<String, Description.NoPrimary> withoutPrimary = new HashMap<>();
        for (Component component : seen.components()) {
            if (Description.lacksPrimary(component) && REFUSES_HARM.applies()) {
                withoutPrimary.put(component.name(), askSurvivors(cluster, component));
            }
        }
        Description description = Description.of(
                seen, Stubs.of(QueueActivities.class, "read the queue", LIMIT).readQueue(cluster), withoutPrimary);
        if (mayBePaired(seen) && VersionMarker.SHOWS_PAIRING.applies()) {
            description = description.with(Stubs.of(MigrationActivities.class, "look for a migration", LIMIT)
                    .findPairing(cluster));
        }
        return seen.hasBackup() && REFUSES_HARM.applies()
                ? description.with(Stubs.of(BackupActivities.class, "read the backups' ages", LIMIT)
                        .readBackupAges(cluster))
                : description;
    }

    private static boolean mayBePaired(Cluster cluster) {
        return cluster.components().stream()
                .anyMatch(component -> component.database().engine().matches("postgresql|patroni"));
    }

    private static Description.NoPrimary askSurvivors(ClusterRef cluster, Component component) {
        try {
            Outage found = Stubs.of(FailoverActivities.class, "ask the survivors", SURVIVORS_LIMIT)
                    .assess(cluster, component.name());
            String command = "'dbops failover " + cluster.name() + " -n " + cluster.namespace() + "'";
            String obstacle = found.survivors().obstacle();
            String advice = obstacle == null
                    ? "If the primary is not coming back, run " + command
                    : command + " would be refused now: " + obstacle;
            return new Description.NoPrimary(
                    found.survivors().quorum(), found.survivors().members(), advice);
        } catch (ActivityFailure failure) {
            if (Failures.isCancellation(failure)) {
                throw failure;
            }
            return new Description.NoPrimary(
                    null,
                    List.of(),
                    (Failures.isRefusal(failure) ? "dbops failover: " : "The survivors could not be asked: ")
                            + Failures.message(failure));
        }
    }
}
