package dev.dbops.stop;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step.Skip;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.WorkloadActivities.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Restores the recorded sizes, waits for health, and only then clears the record. */
public final class StartPlanner {
    private StartPlanner() {}

    public static Plan plan(StartRequest request, Cluster cluster) {
        List<Component> components = cluster.select(request.target().components());
        boolean anySize = components.stream().anyMatch(component -> size(component) > 0);
        List<Component> unsized = components.stream()
                .filter(component -> size(component) == 0
                        && (!anySize || component.workload().stoppedReplicas() == null))
                .toList();
        Integer given = request.replicas();
        if (given == null && !anySize) {
            throw new Refusal(
                    "no size was recorded for " + Names.list(names(components)) + "; give one with --replicas N");
        }
        if (given != null && unsized.isEmpty()) {
            throw new Refusal(
                    "--replicas is only for a component whose size no stop recorded; start without it, then use dbops scale");
        }
        List<Size> sizes = new ArrayList<>();
        List<String> running = new ArrayList<>();
        List<Label> warnings = new ArrayList<>();
        for (Component component : components) {
            int size = given != null && unsized.contains(component) ? given : size(component);
            if (size > 0) {
                running.add(component.name());
            } else if (unsized.contains(component)) {
                warnings.add(Label.of(
                        component.name() + " has no recorded size and stays at 0", "no-size", component.name()));
            }
            if (size > 0 && component.workload().replicas() == 0) {
                component.workload().requireWritable();
                sizes.add(new Size(component.name(), size));
                Optional.ofNullable(component.survey())
                        .map(Survey::stop)
                        .ifPresent(stop -> warnings.add(
                                Label.of(stop.describe(component.name()), "stopped-by", stop.operation())));
            }
        }
        return start(
                        sizes,
                        names(components.stream()
                                .filter(component ->
                                        component.database().needsBootstrap() && running.contains(component.name()))
                                .toList()),
                        running,
                        names(components.stream()
                                .filter(component -> component.workload().stoppedReplicas() != null)
                                .toList()))
                .note(warnings);
    }

    static Plan start(List<Size> sizes, List<String> bootstrapped, List<String> running, List<String> recorded) {
        Plan plan = Plan.of(
                        sizes.isEmpty()
                                ? new Skip(
                                        Label.of("start " + Names.list(running), "start", running), "already started")
                                : new StartComponents(sizes))
                .then(Plan.forEach(bootstrapped, component -> Plan.of(new BootstrapGroup(component))))
                .then(Plan.forEach(running, component -> Plan.of(new AwaitHealthy(component, false))));
        return recorded.isEmpty() ? plan : plan.then(new ForgetStop(recorded));
    }

    private static int size(Component component) {
        Workload workload = component.workload();
        return workload.replicas() > 0 ? workload.replicas() : requireNonNullElse(workload.stoppedReplicas(), 0);
    }

    private static List<String> names(List<Component> components) {
        return components.stream().map(Component::name).toList();
    }
}
