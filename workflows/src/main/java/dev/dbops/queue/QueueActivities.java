package dev.dbops.queue;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Manages the queue that lets one operation at a time change a cluster. Each method acts for the workflow that calls it. */
@ActivityInterface
public interface QueueActivities {

    /** Adds the calling workflow to the cluster's queue unless it is already there, and removes any workflows ahead of it that have ended. */
    @ActivityMethod(name = "JoinQueue")
    @OutsideTheQueue
    Place joinQueue(ClusterRef cluster, Instant arrived);

    /** Fails, so that Temporal retries it, until the calling workflow is first in the queue. Retries hold no activity slot and add no history. */
    @ActivityMethod(name = "TakeTurn")
    @OutsideTheQueue
    Place takeTurn(ClusterRef cluster, Instant arrived);

    /**
     * Puts the calling workflow ahead of every waiting operation, and returns the running one that must be terminated to make way, or null if there is
     * none. One that has itself gone ahead in this way is left to finish.
     */
    @ActivityMethod(name = "JumpQueue")
    @OutsideTheQueue
    @Nullable
    Running jumpQueue(ClusterRef cluster);

    /** Terminates the operation and removes it from the queue. From then on, the worker refuses to run its activities. */
    @ActivityMethod(name = "TerminateRunning")
    @OutsideTheQueue
    void terminateRunning(ClusterRef cluster, Running operation);

    /** Removes the calling workflow from the cluster's queue, and signals the next workflow that its turn has come. */
    @ActivityMethod(name = "LeaveQueue")
    @OutsideTheQueue
    void leaveQueue(ClusterRef cluster);

    @ActivityMethod(name = "ReadQueue")
    @OutsideTheQueue
    List<String> readQueue(ClusterRef cluster);

    /**
     * An operation's position in its cluster's queue.
     *
     * @param behind the operation that this one is waiting for; null if this one is first
     * @param afterTermination whether the previous operation ended without cleaning up, as when it is terminated in Temporal
     */
    record Place(@Nullable String behind, boolean afterTermination) {}

    /** The operation at the front of a queue. */
    record Running(String id, String runId) {}
}
