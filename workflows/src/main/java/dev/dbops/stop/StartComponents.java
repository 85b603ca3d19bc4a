package dev.dbops.stop;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.hazard.Disturbance;
import dev.dbops.lifecycle.Goal;
import dev.dbops.lifecycle.Impact;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;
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
    public Outcome run(Run run) {
        run.activities(WorkloadActivities.class).start(run.cluster(), sizes);
        sizes.forEach(size -> run.changed(new Change.Replicas(size.component(), 0, size.replicas(), List.of())));
        sizes.forEach(size -> run.expect(new Goal.Size(size.component(), size.replicas())));
        return Outcome.done("");
    }

    @Override
    public void undo(Run run) {
        List<Component> now =
                run.observe().select(sizes.stream().map(Size::component).toList());
        List<String> started = now.stream()
                .filter(component -> component.workload().replicas() > 0)
                .map(Component::name)
                .toList();
        if (run.cancelled()) {
            run.perform(StopPlanner.stop(now));
        } else if (!started.isEmpty()) {
            run.leaveBehind(
                    Names.list(started) + " was not stopped again, since it may be recovering or serving clients");
        }
    }
}
