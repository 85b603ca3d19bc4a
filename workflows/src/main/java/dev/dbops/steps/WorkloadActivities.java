package dev.dbops.steps;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each write reads first, does nothing if it was already made, and fails if someone else has changed the field. */
@ActivityInterface
public interface WorkloadActivities {
    /**
     * Checks that the data will survive, then stops each component and stores its size and {@link StopRecord} in one write.
     *
     * @param accepted hazard codes; null from a run that 0.1.0 started
     */
    @ActivityMethod(name = "Stop")
    void stop(ClusterRef cluster, List<String> components, @Nullable List<String> accepted);

    /** Waits for the last pod to go. Fails if another writer brings the component back. */
    @ActivityMethod(name = "AwaitStopped")
    void awaitStopped(Scope scope);

    /** Scales the stopped components to these sizes. */
    @ActivityMethod(name = "Start")
    void start(ClusterRef cluster, List<Size> sizes);

    @ActivityMethod(name = "ForgetStop")
    void forgetStop(ClusterRef cluster, List<String> components);

    /** Why the component cannot be given this many members, or null. */
    @ActivityMethod(name = "ScalingObstacle")
    @OutsideTheQueue
    @Nullable
    String scalingObstacle(Scope scope, int replicas);

    /** Refuses a version that the component's operator does not offer. */
    @ActivityMethod(name = "RequireServiceVersion")
    @OutsideTheQueue
    void requireServiceVersion(Scope scope, String version);

    /** Refuses an image or resources that the component's operator would not take. */
    @ActivityMethod(name = "RequireAcceptable")
    @OutsideTheQueue
    void requireAcceptable(Scope scope, TemplateValue value);

    /** Changes the count, and the database's own list of members where it keeps one. Waits until removals are safe. */
    @ActivityMethod(name = "SetReplicas")
    void setReplicas(Scope scope, int from, int to);

    /** Whether the database has already removed the members beyond this count, although the workload still has their pods. */
    @ActivityMethod(name = "RemovalBegun")
    boolean removalBegun(Scope scope, int replicas);

    /** Waits until there are exactly this many pods, and the database's member list matches them. */
    @ActivityMethod(name = "AwaitReplicas")
    void awaitReplicas(Scope scope, int replicas);

    /**
     * Changes one field. If dbops replaces the pods, the same write suspends the controller's rollout, and stores the fallback
     * that the next operation rolls back to if this one is terminated.
     */
    @ActivityMethod(name = "ChangeTemplate")
    void changeTemplate(Scope scope, TemplateValue from, TemplateValue to, TemplateValue fallback);

    /** Restores the update strategy. */
    @ActivityMethod(name = "ReleaseRollout")
    void releaseRollout(Scope scope);

    /** Sets or removes the template annotation that makes the controller roll the pods. */
    @ActivityMethod(name = "MarkRestart")
    void markRestart(Scope scope, @Nullable String mark);

    /** A component's number of members. */
    record Size(String component, int replicas) {}
}
