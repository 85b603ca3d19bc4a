package dev.dbops.steps;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Workload;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the controller replace the pods, by changing a template annotation. */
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
    public Outcome run(StepContext context) {
        context.expect(new Postcondition.Replaced(component, pods));
        return mark(context, component);
    }

    public static Outcome mark(StepContext context, String component) {
        String mark = Instant.ofEpochMilli(Workflow.currentTimeMillis()).toString();
        context.activities(WorkloadActivities.class).markRestart(context.scope(component), mark);
        return Outcome.done("marked " + mark);
    }

    @Override
    public void undo(StepContext context) {
        if (rollout == Workload.ReplacedBy.BY_OPERATOR) {
            context.reportLeftover("the operator goes on restarting " + component
                    + "; removing the restart annotation would restart it again");
            return;
        }
        context.activities(WorkloadActivities.class).markRestart(context.scope(component), previousMark);
        context.runSteps(Replacements.byController(context.lastSeen().component(component)));
    }
}
