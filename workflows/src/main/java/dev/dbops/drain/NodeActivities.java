package dev.dbops.drain;

import dev.dbops.fleet.Targets;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** The activities with which 'dbops drain' inspects, cordons and uncordons a Kubernetes node. */
@ActivityInterface
public interface NodeActivities {
    /** Returns the clusters that have a member on the node. Throws a Refusal if the node does not exist or RBAC forbids cordoning it. */
    @ActivityMethod(name = "FindClustersOnNode")
    Targets clustersOn(String node);

    /** Returns the clusters whose primary is on the node, and whose operator would switch over by itself if the node were cordoned. */
    @ActivityMethod(name = "FindPrimariesToMoveFirst")
    Targets primariesToMoveFirst(String node);

    /** Returns the first few pods on the node, as NAMESPACE/NAME, that mount a PVC but belong to no cluster that dbops recognises. */
    @ActivityMethod(name = "FindUnmanagedPods")
    List<String> unmanagedOn(String node);

    /** Cordons the node. If the node was not already cordoned, also annotates it with the drain's id, so that only this drain uncordons it. */
    @ActivityMethod(name = "Cordon")
    void cordon(String node, String drain);

    /** Removes the drain's annotation from the node and, if {@code uncordon}, the drain's cordon. Returns whether the node is still cordoned. */
    @ActivityMethod(name = "ReleaseNode")
    boolean release(String node, String drain, boolean uncordon);
}
