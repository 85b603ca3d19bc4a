package dev.dbops.spi;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.scale.Roster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A component's desired state and pods. Every write looks first, and does nothing that has been done. */
public interface ManagedComponent {
    String name();

    Engine engine();

    /** Reads afresh. */
    ComponentState read(Kubernetes kubernetes, ClusterRef cluster);

    /** What to watch for a change in {@link #read}. */
    List<Watchable<? extends HasMetadata>> watched();

    /** Why the platform will not keep this count, such as an autoscaler. */
    Optional<Obstacle> scalingObstacle(int replicas);

    /** The versions that an operator offers for it. */
    default List<String> serviceVersions() {
        return List.of();
    }

    /** Empty where the platform always removes the last member. */
    default Optional<NamedMembers> namedMembers() {
        return Optional.empty();
    }

    /** Empty where the platform keeps no list of extra Services. */
    default Optional<ServiceStore> services() {
        return Optional.empty();
    }

    /** Why an operator that takes images would not take this value. */
    default Optional<Obstacle> templateObstacle(TemplateValue value) {
        return Optional.empty();
    }

    /** Fails unless the count is one of the two. */
    void setReplicas(int from, int to);

    /** Fails unless the field has one of the two values. See the activity of the same name. */
    void changeTemplate(TemplateValue from, TemplateValue to, TemplateValue fallback);

    void releaseRollout();

    void markRestart(@Nullable String mark);

    /** Where the configuration files are kept. */
    SettingsStore settings(ComponentState state);

    void requestVolumeSize(String volume, List<String> claims, String size);

    /** Scaling in which the user says who leaves. A write fails unless the count is {@code from}, or it has been made already. */
    interface NamedMembers {
        Roster read();

        void takeOffline(String member, int from);

        void bringOnline(String member, int from);
    }

    /** A component that stops and starts by a write of its own. Each call looks first, and does nothing that has been done. */
    interface Stoppable {
        /** Records its size, and the record if there is one, in the write that stops it. */
        void stop(@Nullable StopRecord record);

        void start(int replicas);

        void forgetStop();
    }

    /** A component whose operator moves the primary by itself when its node is cordoned, with no approval and no hold on clients. */
    interface SwitchesOverOnCordon {
        /** The pod that the operator takes for the primary. */
        String primaryPod();
    }
}
