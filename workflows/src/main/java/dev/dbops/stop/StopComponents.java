package dev.dbops.stop;

import dev.dbops.cluster.Cluster;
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
    public Outcome run(StepContext context) {
        names().forEach(name -> context.expect(new Postcondition.Size(name, 0)));
        if (running().isEmpty()) {
            return Outcome.skipped("already stopped");
        }
        context.activities(WorkloadActivities.class).stop(context.cluster(), names(), context.accepted());
        running()
                .forEach(size ->
                        context.recordChange(new Change.Replicas(size.component(), size.replicas(), 0, List.of())));
        return Outcome.done("recorded " + StartComponents.describe(before));
    }

    @Override
    public void undo(StepContext context) {
        if (!running().isEmpty()) {
            context.runSteps(StartPlanner.start(
                    running(),
                    List.of(),
                    running().stream().map(Size::component).toList(),
                    recorded));
        }
    }

    private List<Size> running() {
        return before.stream().filter(size -> size.replicas() > 0).toList();
    }

    private List<String> names() {
        return before.stream().map(Size::component).toList();
    }
}
