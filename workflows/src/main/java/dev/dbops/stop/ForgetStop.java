package dev.dbops.stop;

import dev.dbops.cluster.Names;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.WorkloadActivities;
import java.util.List;

/** Clears the record that a stop made. */
record ForgetStop(List<String> components) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of("clear the recorded size of " + Names.list(components), "forget-stop", components);
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(WorkloadActivities.class).forgetStop(context.cluster(), components);
        return Outcome.done("");
    }
}
