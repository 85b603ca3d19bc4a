package dev.dbops.stop;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.MovePrimary;
import dev.dbops.steps.WorkloadActivities;
import dev.dbops.steps.WorkloadActivities.Size;
import dev.dbops.stop.StartPlanner.StartComponents;
import dev.dbops.undo.Change;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Plans a stop: switch over to the member that stops last, save the replica counts, scale to zero, and wait until the pods are gone. */
public final class StopPlanner {
    private StopPlanner() {}

    public static Plan plan(StopRequest request, Cluster cluster) {
        return stop(cluster.select(request.target().components()));
    }

    static Plan stop(List<Component> selected) {
        // Components in front of the database, such as a proxy or Sentinels, stop first.
        List<Component> components = selected.stream()
                .sorted(Comparator.comparing(Component::hasRoles))
                .toList();
        List<Size> sizes = components.stream()
                .map(component -> new Size(component.name(), component.replicas()))
                .toList();
        List<String> unrecorded = components.stream()
                .filter(each -> each.replicas() > 0 || each.workload().stoppedReplicas() == null)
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
        return MovePrimary.toFirstMember(component);
    }

    /** Refuses a stop that would lose the data, in operations started by dbops 0.1.0. Newer operations check for hazards instead. */
    private static void requireDurableData(Component component) {
        Workload workload = component.workload();
        if (workload.has(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED)) {
            throw new Refusal(workload.title() + " deletes its PVCs when scaled down, so a stop would lose the data;"
                    + " set persistentVolumeClaimRetentionPolicy.whenScaled to Retain first");
        }
        if (component.database().limitation(Limitation.VOLATILE_DATA).isPresent()) {
            throw new Refusal("a stop would lose the data of " + component.name() + ": "
                    + component.database().limitation(Limitation.VOLATILE_DATA).get());
        }
    }

    record AwaitStopped(String component) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of("wait until " + component + " is stopped", "await-stopped", component);
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(WorkloadActivities.class).awaitStopped(context.scopeUntilDeadline(component));
            return Outcome.done("no pods are left");
        }
    }

    /**
     * Scales the components to zero.
     *
     * @param recorded the components whose replica count this step saves in an annotation; a rollback removes only those annotations
     */
    record StopComponents(List<Size> before, List<String> recorded) implements Step {
        @Override
        public Label label() {
            return Label.of("stop " + Names.list(names()), "stop", names());
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.EVERYTHING.with(running().stream()
                    .flatMap(size -> Stream.of(
                            new Disturbance.Shutdown(size.component()),
                            Disturbance.SpecChange.ofReplicas(size.component(), 0)))
                    .toArray(Disturbance[]::new));
        }

        @Override
        public Outcome run(StepContext context) {
            names().forEach(name -> context.expect(new Postcondition.Size(name, 0)));
            if (running().isEmpty()) {
                return Outcome.skipped("already stopped");
            }
            context.activities(WorkloadActivities.class).stop(context.cluster(), names(), context.accepted());
            for (Size size : running()) {
                context.recordChange(new Change.Replicas(size.component(), size.replicas(), 0, List.of()));
            }
            return Outcome.done("recorded " + StartComponents.describe(before));
        }

        @Override
        public void undo(StepContext context) {
            if (!running().isEmpty()) {
                List<String> names = running().stream().map(Size::component).toList();
                context.runSteps(StartPlanner.start(running(), List.of(), names, recorded));
            }
        }

        private List<Size> running() {
            return before.stream().filter(size -> size.replicas() > 0).toList();
        }

        private List<String> names() {
            return before.stream().map(Size::component).toList();
        }
    }
}
