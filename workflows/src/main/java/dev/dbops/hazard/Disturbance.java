package dev.dbops.hazard;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Workload.Deployer;
import java.util.List;
import java.util.Map;

/** What a step does to a component. Hazards are derived from these alone, so the same rules cover every operation. */
public sealed interface Disturbance {
    String component();

    /**
     * Its desired state or its settings are written.
     *
     * @param fields the new values of those that are in its workload, by path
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
     * A configuration file that Helm, Argo CD or Flux deploys is changed.
     *
     * @param path the file's path within the object that stores it
     */
    record FileEdit(String component, String place, String path, Deployer deployer, List<String> changes)
            implements Disturbance {}

    /** The step itself causes this hazard. */
    record Harm(String component, Hazard hazard) implements Disturbance {}

    /** The primary moves to a member that stays. */
    record Switchover(String component) implements Disturbance {}

    /** These members' pods are deleted together, and recreated. */
    record Replacement(String component, List<String> members) implements Disturbance {}

    /** A controller replaces every pod, in its own order and by readiness alone. */
    record ControllerRollout(String component) implements Disturbance {}

    /** The primary's database restarts, and its pod stays. */
    record RestartInPlace(String component, String member) implements Disturbance {}

    /** The component is scaled in, and these members are removed. */
    record Removal(String component, List<String> members, int remaining) implements Disturbance {}

    /** A replica's data is thrown away, and copied from the primary. */
    record Discard(String component, String member) implements Disturbance {}

    /** Every pod is deleted. */
    record Shutdown(String component) implements Disturbance {}

    /** A stopped component's pods are recreated. */
    record Startup(String component) implements Disturbance {}
}
