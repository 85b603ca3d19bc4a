package dev.dbops.stop;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.WorkloadActivities;
import dev.dbops.steps.WorkloadActivities.Size;
import dev.dbops.undo.Change;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Starts the components together, since one may not become healthy without another. */
record StartComponents(List<Size> sizes) implements Step {
    static String describe(List<Size> sizes) {
        return Names.list(sizes.stream()
                .map(size -> size.component() + "=" + size.replicas())
                .toList());
    }

    @Override
    public Label label() {
        return Label.of("start " + describe(sizes), "start", sizes);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.EVERYTHING.with(sizes.stream()
                .flatMap(size -> {
                    Component stopped = cluster.component(size.component());
                    Disturbance startup = new Disturbance.Startup(size.component());
                    return SAFE_BY_DEFAULT.applies()
                                    && !Objects.equals(stopped.workload().stoppedReplicas(), size.replicas())
                            ? Stream.of(startup, Disturbance.SpecChange.ofReplicas(size.component(), size.replicas()))
                            : Stream.of(startup);
                })
                .toArray(Disturbance[]::new));
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(WorkloadActivities.class).start(context.cluster(), sizes);
        sizes.forEach(
                size -> context.recordChange(new Change.Replicas(size.component(), 0, size.replicas(), List.of())));
        sizes.forEach(size -> context.expect(new Postcondition.Size(size.component(), size.replicas())));
        return Outcome.done("");
    }

    @Override
    public void undo(StepContext context) {
        List<Component> now =
                context.observe().select(sizes.stream().map(Size::component).toList());
        List<String> started = now.stream()
                .filter(component -> component.workload().replicas() > 0)
                .map(Component::name)
                .toList();
        if (context.cancelled()) {
            context.runSteps(StopPlanner.stop(now));
        } else if (!started.isEmpty()) {
            context.reportLeftover(
                    Names.list(started) + " was not stopped again, since it may be recovering or serving clients");
        }
    }
}
