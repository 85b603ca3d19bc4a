package dev.dbops.stop;

import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.sandbox.Outcome;
import dev.dbops.steps.MemberActivities;

/** For a database whose stopped members do not form their group again by themselves. */
record BootstrapGroup(String component) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of("bootstrap the group of " + component, "bootstrap", component);
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(MemberActivities.class).bootstrapGroup(context.scopeUntilDeadline(component));
        return Outcome.done("it has a primary");
    }
}
