package dev.dbops.evacuate;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Looking at a node. */
@ActivityInterface
public interface OccupancyActivities {
    @ActivityMethod(name = "ReadOccupancy")
    @OutsideTheQueue
    Occupancy readOccupancy(ClusterRef cluster, String node);
}
