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

/** Reads and changes one component's desired state, in the way that its {@link Platform} requires. */
public interface ManagedComponent {
    String name();

    Engine engine();

    /** Reads the workload and its pods, with no caching. */
    ComponentState read(Kubernetes kubernetes, ClusterRef cluster);

    /** The objects to watch for a change in {@link #read}. */
    List<Watchable<? extends HasMetadata>> watched();

    /** Why the platform would not keep this replica count, for example because of an autoscaler. */
    Optional<Obstacle> scalingObstacle(int replicas);

    /** The database versions that the operator offers. */
    default List<String> serviceVersions() {
        return List.of();
    }

    /** Empty if scaling down always removes the last member. */
    default Optional<NamedMembers> namedMembers() {
        return Optional.empty();
    }

    /** Empty if the platform keeps no list of extra Services. */
    default Optional<ServiceStore> services() {
        return Optional.empty();
    }

    /** Why the operator would reject this image or other template value. */
    default Optional<Obstacle> templateObstacle(TemplateValue value) {
        return Optional.empty();
    }

    /** Sets the replica count. Fails unless it is currently {@code from} or {@code to}. */
    void setReplicas(int from, int to);

    /** See {@code WorkloadActivities.changeTemplate}. Fails unless the field is {@code from} or {@code to}. */
    void changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback);

    /** Returns control of rollouts to the controller, after {@link #changeTemplate} paused them. */
    void releaseRollout();

    /** Sets the pod template's restart annotation, which starts a rollout. Null removes it. */
    void markRestart(@Nullable String mark);

    /** Where the configuration files are kept. */
    SettingsStore settings(ComponentState state);

    /** Requests a new size for a volume, whose PVCs are named in {@code claims}. */
    void requestVolumeSize(String volume, List<String> claims, String size);

    /** Adds or removes a named member. A write fails unless the count is {@code from}, or it is already done. */
    interface NamedMembers {
        MemberNames read();

        void takeOffline(String member, int from);

        void bringOnline(String member, int from);
    }

    /** Implemented by a component that is stopped and started on its own, not through the cluster's resource. */
    interface Stoppable {
        /** The write that stops the component also saves its size, and the record if there is one. */
        void stop(@Nullable StopRecord record);

        void start(int replicas);

        void forgetStop();
    }

    /**
     * Implemented by a component whose operator switches over by itself when the primary's node is cordoned, without
     * approval and without pausing clients.
     */
    interface SwitchesOverOnCordon {
        /** The pod that the operator considers the primary. */
        String primaryPod();
    }
}
