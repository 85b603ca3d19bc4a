package dev.dbops.describe;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.queue.QueueActivities;
import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Runs {@code dbops describe} without joining the cluster's operation queue, so that it responds even while an operation is running. */
public final class DescribeWorkflowImpl implements DescribeWorkflow {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    @Override
    public Description run(ClusterRef cluster) {
        ClusterActivities clusters = Stubs.of(ClusterActivities.class, "inspect " + cluster, LIMIT);
        Cluster seen = SAFE_BY_DEFAULT.applies() ? clusters.survey(cluster, false) : clusters.observe(cluster);
        return Description.of(
                seen, Stubs.of(QueueActivities.class, "read the queue", LIMIT).readQueue(cluster));
    }
}
