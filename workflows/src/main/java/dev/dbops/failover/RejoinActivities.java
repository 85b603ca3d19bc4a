package dev.dbops.failover;

import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Temporal activities that let fenced members rejoin. */
@ActivityInterface
public interface RejoinActivities {
    /** Returns the component's fences. Refuses if the database could not safely take the named members back. */
    @ActivityMethod(name = "ReadFences")
    @OutsideTheQueue
    Fences readFences(Scope scope, List<String> rejoining);
    /** Removes a member's fence, so that its controller starts a new pod on its volume. */
    @ActivityMethod(name = "RemoveFence")
    void removeFence(Scope scope, PodId pod, Fence fence);
    /** Starts overwriting the member's data with a copy of the primary's, if it needs that. Returns its pod if so, and null if it has rejoined as it is. */
    @ActivityMethod(name = "CopyToRejoined")
    @Nullable
    PodId copyAgain(Scope scope, String member, Fence fence, String key);
    /** Waits until a member whose fence was removed replicates from the primary. */
    @ActivityMethod(name = "AwaitRejoined")
    void awaitRejoined(Scope scope, String member, Fence fence, String primary);
    /** A component's fences, by member. */
    record Fences(Map<String, Fence> byMember, FreshCopy freshCopy) {}
}
