package dev.dbops.cluster;

import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;
import java.util.List;

/** Reads a cluster's state, and does the housekeeping before and after an operation. */
@ActivityInterface
public interface ClusterActivities {
    /** Reads the cluster's Kubernetes workloads and queries its database. Refuses if the cluster does not exist. */
    @ActivityMethod(name = "Observe")
    @OutsideTheQueue
    Cluster observe(ClusterRef cluster);

    /**
     * Reads the cluster's state, and also runs the slower data-safety checks on each component (see {@link Survey}).
     *
     * @param restoring true during a rollback or a repair: a pod whose database never finished starting then counts as down
     */
    @ActivityMethod(name = "Survey")
    @OutsideTheQueue
    Cluster survey(ClusterRef cluster, boolean restoring);

    /** Returns the points at which the cluster demands an approval, or none if it does not exist. */
    @ActivityMethod(name = "ReadApprovalPoints")
    @OutsideTheQueue
    List<String> approvalPoints(ClusterRef cluster);

    @ActivityMethod(name = "AwaitAvailability")
    @OutsideTheQueue
    void awaitAvailability(ClusterRef cluster, Availability.Need need, Duration limit);

    /** Cleans up any switchover that a terminated operation left behind, then waits until the members' roles are stable. */
    @ActivityMethod(name = "SettleAfterTermination")
    void settleAfterTermination(ClusterRef cluster, Duration limit);

    /** Records a Kubernetes Event about the cluster, on a best-effort basis. */
    @ActivityMethod(name = "Announce")
    @OutsideTheQueue
    void announce(ClusterRef cluster, Announcement announcement);

    /** Returns whether dbops' search attributes are registered in Temporal. Setting an unregistered attribute would block the workflow. */
    @ActivityMethod(name = "SearchAttributesRegistered")
    boolean searchAttributesRegistered();

    /** The content of a Kubernetes Event. */
    record Announcement(String reason, String message, boolean warning) {}
}
