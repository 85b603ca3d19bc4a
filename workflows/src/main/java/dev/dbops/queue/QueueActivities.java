package dev.dbops.queue;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queue of one cluster. Each call acts for the workflow run that makes it. */
@ActivityInterface
public interface QueueActivities {

    /** Joins unless it has already, and drops runs ahead that have closed. */
    @ActivityMethod(name = "JoinQueue")
    @OutsideTheQueue
    Place joinQueue(ClusterRef cluster, Instant arrived);

    /** Fails until this run is at the front, so that waiting holds no activity slot and adds no history. */
    @ActivityMethod(name = "TakeTurn")
    @OutsideTheQueue
    Place takeTurn(ClusterRef cluster, Instant arrived);

    /** Leaves and wakes the next run. */
    @ActivityMethod(name = "LeaveQueue")
    @OutsideTheQueue
    void leaveQueue(ClusterRef cluster);

    @ActivityMethod(name = "ReadQueue")
    @OutsideTheQueue
    List<String> readQueue(ClusterRef cluster);

    /**
     * A run's position in the queue.
     *
     * @param behind what it waits for; null at the front
     * @param afterTermination whether the last holder ended without cleaning up
     */
    record Place(@Nullable String behind, boolean afterTermination) {}
}
