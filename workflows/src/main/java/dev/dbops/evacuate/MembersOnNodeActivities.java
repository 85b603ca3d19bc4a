package dev.dbops.evacuate;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Reads which of a cluster's members are on a node. */
@ActivityInterface
public interface MembersOnNodeActivities {
    @ActivityMethod(name = "ReadOccupancy")
    @OutsideTheQueue
    MembersOnNode readOccupancy(ClusterRef cluster, String node);
}
