package dev.dbops.steps;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Workload;
import dev.dbops.hazard.Disturbance;
import dev.dbops.lifecycle.Goal;
import dev.dbops.lifecycle.Impact;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Has the controller roll the pods, by a template annotation. */
public record RollOut(
        String component,
        Workload.ReplacedBy rollout,
        @Nullable String previousMark,
        List<PodId> pods) implements Step {
    @Override
    public Label label() {
        return Label.of("roll out " + component, "roll-out", component);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.primaryOf(component).with(new Disturbance.ControllerRollout(component));
    }

    @Override
    public Outcome run(Run run) {
        run.expect(new Goal.Replaced(component, pods));
        return mark(run, component);
    }

    public static Outcome mark(Run run, String component) {
        String mark = Instant.ofEpochMilli(Workflow.currentTimeMillis()).toString();
        run.activities(WorkloadActivities.class).markRestart(run.scope(component), mark);
        return Outcome.done("marked " + mark);
    }

    @Override
    public void undo(Run run) {
        if (rollout == Workload.ReplacedBy.BY_OPERATOR) {
            run.leaveBehind(
                    "the operator goes on restarting " + component + "; taking the mark back would restart it again");
            return;
        }
        run.activities(WorkloadActivities.class).markRestart(run.scope(component), previousMark);
        run.perform(Replacements.byController(run.lastSeen().component(component)));
    }
}
