package dev.dbops.rebuild;

import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import java.util.List;

/** A copy takes as long as the data is large, so it may use all of the operation's time. */
record AwaitCopy(String component, String member, List<String> others, String means) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of("copy the data afresh, by " + means, "copy", component, member);
    }

    @Override
    public Outcome run(StepContext context) {
        String rebuilt = context.activities(RebuildActivities.class)
                .awaitCopy(context.scopeUntilDeadline(component), member, others);
        return Outcome.done(
                rebuilt + (rebuilt.equals(member) ? "" : " takes the place of " + member + " and") + " has caught up");
    }
}
