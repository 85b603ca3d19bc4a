package dev.dbops.steps;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Temporal activities that change a workload's spec. Each write is idempotent, and fails if someone else has changed the same field. */
@ActivityInterface
public interface WorkloadActivities {
    /**
     * Checks that the data will survive, then scales each component to zero, saving its replica count and {@link StopRecord} in
     * the same write.
     *
     * @param accepted the accepted hazard codes; null in an operation started by dbops 0.1.0
     */
    @ActivityMethod(name = "Stop")
    void stop(ClusterRef cluster, List<String> components, @Nullable List<String> accepted);

    /** Waits until all of the component's pods are gone. Fails if someone else scales the component back up. */
    @ActivityMethod(name = "AwaitStopped")
    void awaitStopped(Scope scope);

    /** Scales the stopped components to these sizes. */
    @ActivityMethod(name = "Start")
    void start(ClusterRef cluster, List<Size> sizes);

    @ActivityMethod(name = "ForgetStop")
    void forgetStop(ClusterRef cluster, List<String> components);

    /** Returns the reason that the component cannot be scaled to this many members, or null if it can. */
    @ActivityMethod(name = "ScalingObstacle")
    @OutsideTheQueue
    @Nullable
    String scalingObstacle(Scope scope, int replicas);

    /** Refuses a version that the component's operator does not offer. */
    @ActivityMethod(name = "RequireServiceVersion")
    @OutsideTheQueue
    void requireServiceVersion(Scope scope, String version);

    /** Refuses an image, or resource requests and limits, that the component's operator would reject. */
    @ActivityMethod(name = "RequireAcceptable")
    @OutsideTheQueue
    void requireAcceptable(Scope scope, TemplateValue value);

    /** Changes the replica count, and the database's own member list if it has one. Before removing a member, waits until that is safe. */
    @ActivityMethod(name = "SetReplicas")
    void setReplicas(Scope scope, int from, int to);

    /** Returns whether the database has already dropped the members beyond this count from its member list, although their pods still exist. */
    @ActivityMethod(name = "RemovalBegun")
    boolean removalBegun(Scope scope, int replicas);

    /** Waits until there are exactly this many pods, and the database's member list matches them. */
    @ActivityMethod(name = "AwaitReplicas")
    void awaitReplicas(Scope scope, int replicas);

    /**
     * Changes one field of the pod template. If dbops replaces the pods, the same write suspends the controller's rollout and
     * saves {@code fallback}, the value that the next operation restores if this operation is terminated.
     */
    @ActivityMethod(name = "ChangeTemplate")
    void changeTemplate(Scope scope, TemplateValue from, TemplateValue to, TemplateValue fallback);

    /** Restores the workload's original update strategy, which dbops changed to suspend the controller's rollout. */
    @ActivityMethod(name = "ReleaseRollout")
    void releaseRollout(Scope scope);

    /** Sets or removes the template annotation that makes the controller roll the pods. */
    @ActivityMethod(name = "MarkRestart")
    void markRestart(Scope scope, @Nullable String mark);

    record Size(String component, int replicas) {}
}
