package dev.dbops.rebuild;

import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;
import java.util.List;

/** A copy takes as long as the data is large, so it may use all of the operation's time. */
record AwaitCopy(String component, String member, List<String> others, String means) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of("copy the data afresh, by " + means, "copy", component, member);
    }

    @Override
    public Outcome run(Run run) {
        String rebuilt = run.activities(RebuildActivities.class).awaitCopy(run.patientScope(component), member, others);
        return Outcome.done(
                rebuilt + (rebuilt.equals(member) ? "" : " takes the place of " + member + " and") + " has caught up");
    }
}
