package dev.dbops.stop;

import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.WorkloadActivities;

/** Sees the last pod go. */
record AwaitStopped(String component) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of("see " + component + " stopped", "await-stopped", component);
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(WorkloadActivities.class).awaitStopped(context.scopeUntilDeadline(component));
        return Outcome.done("no pods are left");
    }
}
