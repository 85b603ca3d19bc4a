package dev.dbops.spi;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.scale.MemberNames;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and changes one component's desired state: in its StatefulSet or Deployment, or in its operator's custom resource. */
public interface ManagedComponent {
    String name();

    Engine engine();

    /** Reads the workload and its pods, with no caching. */
    ComponentState read(Kubernetes kubernetes, ClusterRef cluster);

    /** Returns the Kubernetes objects to watch while waiting for the workload or its pods to change. */
    List<Watchable<? extends HasMetadata>> watched();

    /** Returns the reason that this replica count would not be kept, such as an autoscaler, or empty if it would be. */
    Optional<Obstacle> scalingObstacle(int replicas);

    default List<String> serviceVersions() {
        return List.of();
    }

    /** Returns the means to remove a specific member by name, or empty if scaling down always removes the last member. */
    default Optional<NamedMembers> namedMembers() {
        return Optional.empty();
    }

    /** Returns the operator's list of extra Services for this component, or empty if there is no such list. */
    default Optional<ServiceStore> services() {
        return Optional.empty();
    }

    /** Returns the reason that the operator would reject this image or other pod template value, or empty if it would accept it. */
    default Optional<Obstacle> templateObstacle(TemplateValue value) {
        return Optional.empty();
    }

    /** Sets the replica count. Fails unless it is currently {@code from} or {@code to}. */
    void setReplicas(int from, int to);

    /**
     * Changes a pod template field, such as the image. Fails unless the field's current value is {@code from} or {@code to}.
     * Also saves {@code fallback}, the value that the next operation restores if this one is terminated.
     */
    void changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback);

    /** Lets the Kubernetes controller roll out pods again, after {@link #changeTemplate} paused its rollouts. */
    void releaseRollout();

    /** Sets the pod template's restart annotation, which starts a rollout. A null {@code mark} removes the annotation. */
    void markRestart(@Nullable String mark);

    SettingsStore settings(ComponentState state);

    /** Requests a new size for a volume, whose PVCs are named in {@code claims}. */
    void requestVolumeSize(String volume, List<String> claims, String size);

    /** Adds or removes a specific member by name. Fails if the replica count is not {@code from}, unless the change is already made. */
    interface NamedMembers {
        MemberNames read();

        void takeOffline(String member, int from);

        void bringOnline(String member, int from);
    }

    /** Implemented by a component that is stopped and started individually, rather than through an operator's custom resource for the whole cluster. */
    interface Stoppable {
        /** Stops the component. Its replica count and {@code record}, if not null, are saved in the same API write. */
        void stop(@Nullable StopRecord record);

        void start(int replicas);

        void forgetStop();
    }

    /**
     * Implemented by a component whose operator switches over by itself when the primary's node is cordoned, without
     * approval and without pausing clients.
     */
    interface SwitchesOverOnCordon {
        String primaryPod();
    }
}
