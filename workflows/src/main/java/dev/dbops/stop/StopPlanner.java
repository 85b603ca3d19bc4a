package dev.dbops.stop;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Plan;
import dev.dbops.steps.FirstMember;
import dev.dbops.steps.WorkloadActivities.Size;
import java.util.Comparator;
import java.util.List;

/** Moves the primary to the member that stops last, records the sizes, and waits for the pods to go. */
public final class StopPlanner {
    private StopPlanner() {}

    public static Plan plan(StopRequest request, Cluster cluster) {
        return stop(cluster.select(request.target().components()));
    }

    static Plan stop(List<Component> selected) {
        // What stands in front of the database, such as a proxy or its Sentinels, is told to stop first.
        List<Component> components = selected.stream()
                .sorted(Comparator.comparing(Component::hasRoles))
                .toList();
        List<Size> sizes = components.stream()
                .map(component ->
                        new Size(component.name(), component.workload().replicas()))
                .toList();
        List<String> unrecorded = components.stream()
                .filter(component -> component.workload().replicas() > 0
                        || component.workload().stoppedReplicas() == null)
                .map(Component::name)
                .toList();
        return Plan.forEach(components, StopPlanner::prepare)
                .then(new StopComponents(sizes, unrecorded))
                .then(Plan.forEach(components, component -> Plan.of(new AwaitStopped(component.name()))));
    }

    private static Plan prepare(Component component) {
        Workload workload = component.workload();
        workload.requireWritable();
        if (workload.replicas() == 0) {
            return Plan.EMPTY;
        }
        if (!SAFE_BY_DEFAULT.applies()) {
            requireDurableData(component);
        }
        return FirstMember.becomesPrimary(component);
    }

    /** For a run that 0.1.0 began. Any other has its plan judged for hazards. */
    private static void requireDurableData(Component component) {
        Workload workload = component.workload();
        if (workload.has(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED)) {
            throw new Refusal(
                    workload.title() + " deletes its volume claims when scaled down, so a stop would lose the data;"
                            + " set persistentVolumeClaimRetentionPolicy.whenScaled to Retain first");
        }
        if (component.database().limitation(Limitation.VOLATILE_DATA).isPresent()) {
            throw new Refusal("a stop would lose the data of " + component.name() + ": "
                    + component.database().limitation(Limitation.VOLATILE_DATA).get());
        }
    }
}
