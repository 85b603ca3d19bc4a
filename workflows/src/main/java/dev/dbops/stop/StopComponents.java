package dev.dbops.stop;

import dev.dbops.cluster.Cluster;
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
import java.util.stream.Stream;

/**
 * Sets the components to zero.
 *
 * @param recorded the components for which this step writes the record, and so may remove it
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
    public Outcome run(Run run) {
        names().forEach(name -> run.expect(new Goal.Size(name, 0)));
        if (running().isEmpty()) {
            return Outcome.skipped("already stopped");
        }
        run.activities(WorkloadActivities.class).stop(run.cluster(), names(), run.accepted());
        running().forEach(size -> run.changed(new Change.Replicas(size.component(), size.replicas(), 0, List.of())));
        return Outcome.done("recorded " + StartComponents.describe(before));
    }

    @Override
    public void undo(Run run) {
        if (!running().isEmpty()) {
            run.perform(StartPlanner.start(
                    running(), running().stream().map(Size::component).toList(), recorded));
        }
    }

    private List<Size> running() {
        return before.stream().filter(size -> size.replicas() > 0).toList();
    }

    private List<String> names() {
        return before.stream().map(Size::component).toList();
    }
}
