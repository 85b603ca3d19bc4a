package dev.dbops.drain;

import dev.dbops.fleet.Targets;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** The activities of a drain, apart from its child operations. */
@ActivityInterface
public interface NodeActivities {
    /** The clusters with a database member on the node. Refuses an unknown node, or if the worker may not cordon it. */
    @ActivityMethod(name = "FindClustersOnNode")
    Targets clustersOn(String node);

    /** The clusters whose operator would react to a cordon by switching over itself. */
    @ActivityMethod(name = "FindPrimariesToMoveFirst")
    Targets primariesToMoveFirst(String node);

    /** Some of the pods there that have a PVC and belong to no cluster that dbops knows, as NAMESPACE/NAME. */
    @ActivityMethod(name = "FindUnmanagedPods")
    List<String> unmanagedOn(String node);

    /** Cordons the node. If it was not already cordoned, annotates it so that this drain may uncordon it. */
    @ActivityMethod(name = "Cordon")
    void cordon(String node, String drain);

    /** Removes this drain's annotation and, with {@code uncordon}, its cordon. Returns whether the node is still cordoned. */
    @ActivityMethod(name = "ReleaseNode")
    boolean release(String node, String drain, boolean uncordon);
}
