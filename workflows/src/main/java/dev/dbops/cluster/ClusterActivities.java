package dev.dbops.cluster;

import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;

/** Reads a cluster's state, and does the housekeeping before and after an operation. */
@ActivityInterface
public interface ClusterActivities {
    /** Reads the workloads and queries the database. Refuses an unknown cluster. */
    @ActivityMethod(name = "Observe")
    @OutsideTheQueue
    Cluster observe(ClusterRef cluster);

    /**
     * Like {@link #observe}, but adds each component's {@link Survey}.
     *
     * @param restoring whether this is for a rollback or a repair, where a pod that never started up counts as down
     */
    @ActivityMethod(name = "Survey")
    @OutsideTheQueue
    Cluster survey(ClusterRef cluster, boolean restoring);

    @ActivityMethod(name = "AwaitAvailability")
    @OutsideTheQueue
    void awaitAvailability(ClusterRef cluster, Availability.Need need, Duration limit);

    /** Cleans up after a terminated operation's switchover, then waits for the roles to be stable. */
    @ActivityMethod(name = "SettleAfterTermination")
    void settleAfterTermination(ClusterRef cluster, Duration limit);

    /** Records a Kubernetes Event, if it can. */
    @ActivityMethod(name = "Announce")
    @OutsideTheQueue
    void announce(ClusterRef cluster, Announcement announcement);

    /** Whether Temporal knows the search attributes. Setting an unknown one would block the workflow. */
    @ActivityMethod(name = "SearchAttributesRegistered")
    boolean searchAttributesRegistered();

    /** The text of an Event. */
    record Announcement(String reason, String message, boolean warning) {}
}
