package dev.dbops.hazard;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Workload.Deployer;
import java.util.List;
import java.util.Map;

/** What a step does to a component. A plan is judged by these alone, so one judge serves every operation. */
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
     * A file that a tool deploys is written.
     *
     * @param path the file's within the object that stores it
     */
    record FileEdit(String component, String place, String path, Deployer deployer, List<String> changes)
            implements Disturbance {}

    /** It is given settings that do this harm by themselves. */
    record Harm(String component, Hazard hazard) implements Disturbance {}

    /** The primary moves to a member that stays. */
    record Switchover(String component) implements Disturbance {}

    /** These members' pods go together, and are made again. */
    record Replacement(String component, List<String> members) implements Disturbance {}

    /** A controller replaces every pod, in its own order and by readiness alone. */
    record ControllerRollout(String component) implements Disturbance {}

    /** The primary's database restarts, and its pod stays. */
    record RestartInPlace(String component, String member) implements Disturbance {}

    /** It shrinks to this size, and these members go for good. */
    record Removal(String component, List<String> members, int remaining) implements Disturbance {}

    /** A replica's data is thrown away, and copied from the primary. */
    record Discard(String component, String member) implements Disturbance {}

    /** Every pod goes. */
    record Shutdown(String component) implements Disturbance {}

    /** A stopped component's pods are made again. */
    record Startup(String component) implements Disturbance {}
}
