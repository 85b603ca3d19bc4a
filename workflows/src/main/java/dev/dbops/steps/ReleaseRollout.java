package dev.dbops.steps;

import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;

/** Restores the workload's update strategy, once the controller has no pods left to replace. */
public record ReleaseRollout(String component) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of("put back the update strategy of " + component, "release-rollout", component);
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(WorkloadActivities.class).releaseRollout(context.scope(component));
        return Outcome.done("");
    }
}
