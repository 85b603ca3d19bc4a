package dev.dbops.hazard;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Workload.Deployer;
import java.util.List;
import java.util.Map;

/** An effect that a step has on a component, such as replacing pods. Hazards are computed from these effects, by the same rules for every operation. */
public sealed interface Disturbance {
    String component();

    /** Returns whether this takes down a primary that no replica replaces, and no other member with it. */
    default boolean restartsFixedPrimary(Cluster cluster) {
        Component target = cluster.component(component());
        if (this instanceof Replacement replacement) {
            return replacement.members().size() == 1 && target.includesFixedPrimary(replacement.members());
        }
        return this instanceof ControllerRollout && target.includesFixedPrimary(target.memberNames());
    }

    /**
     * The step changes the component's Kubernetes spec or its database settings.
     *
     * @param fields the new values of the changed workload fields, by path, such as spec.replicas
     */
    record SpecChange(String component, Map<String, String> fields) implements Disturbance {
        public SpecChange(String component) {
            this(component, Map.of());
        }

        public static SpecChange ofReplicas(String component, int replicas) {
            return new SpecChange(component, Map.of(NextDeploy.REPLICAS, String.valueOf(replicas)));
        }
    }

    /**
     * The step changes a configuration file that Helm, Argo CD or Flux deploys.
     *
     * @param path the file's path within the object that stores it
     */
    record FileEdit(String component, String place, String path, Deployer deployer, List<String> changes)
            implements Disturbance {}

    /** The step reports a hazard of its own, such as a harmful value for a setting. */
    record Harm(String component, Hazard hazard) implements Disturbance {}

    /** The step switches the primary over to another member. */
    record Switchover(String component) implements Disturbance {}

    /** The step deletes these members' pods at the same time, and their controller recreates them. */
    record Replacement(String component, List<String> members) implements Disturbance {}

    /** The step makes a controller replace every pod. The controller chooses the order, and checks only pod readiness. */
    record ControllerRollout(String component) implements Disturbance {}

    /** The step restarts the database process on the primary, without replacing the pod. */
    record RestartInPlace(String component, String member) implements Disturbance {}

    /** The step scales the component in, which removes these members. */
    record Removal(String component, List<String> members, int remaining) implements Disturbance {}

    /** The step deletes a replica's data, which the replica then copies again from the primary. */
    record Discard(String component, String member) implements Disturbance {}

    /** The step stops the component, which deletes all of its pods. */
    record Shutdown(String component) implements Disturbance {}

    /** The step starts a stopped component, which recreates its pods. */
    record Startup(String component) implements Disturbance {}
}
