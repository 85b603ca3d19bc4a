package dev.dbops.describe;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.operation.Stubs;
import dev.dbops.queue.QueueActivities;
import java.time.Duration;

/** Takes no turn in the queue, so it answers while an operation runs. */
public final class DescribeWorkflowImpl implements DescribeWorkflow {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    @Override
    public Description run(ClusterRef cluster) {
        Cluster seen =
                Stubs.of(ClusterActivities.class, "look at " + cluster, LIMIT).observe(cluster);
        return Description.of(
                seen, Stubs.of(QueueActivities.class, "read the queue", LIMIT).readQueue(cluster));
    }
}
