package dev.dbops.drain;

import dev.dbops.fleet.Targets;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** What a drain does besides starting operations. */
@ActivityInterface
public interface NodeActivities {
    /** The clusters with a database's member there. Refuses an unknown node, and a worker that may not cordon it. */
    @ActivityMethod(name = "FindClustersOnNode")
    Targets clustersOn(String node);

    /** Those of them whose operator would answer a cordon by moving the primary itself. */
    @ActivityMethod(name = "FindPrimariesToMoveFirst")
    Targets primariesToMoveFirst(String node);

    /** Some of the pods there that have a PVC and belong to no cluster that dbops knows, as NAMESPACE/NAME. */
    @ActivityMethod(name = "FindUnmanagedPods")
    List<String> unmanagedOn(String node);

    /** Where the node was not cordoned, it is marked as this drain's to uncordon. */
    @ActivityMethod(name = "Cordon")
    void cordon(String node, String drain);

    /** Takes this drain's mark off, and with {@code uncordon} its cordon too. Returns whether the node is then cordoned. */
    @ActivityMethod(name = "ReleaseNode")
    boolean release(String node, String drain, boolean uncordon);
}
