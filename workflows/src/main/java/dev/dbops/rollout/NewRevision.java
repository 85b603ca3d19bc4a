package dev.dbops.rollout;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.plan.Label;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import java.util.List;

/**
 * Fixes the revision that the steps after it bring in. A newer one ends the operation, since it must meet a replica first too.
 *
 * @param differences from the revisions that the members run
 */
record NewRevision(String component, String name, List<String> differences) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of("roll out revision " + name, "revision", component, name);
    }

    Postcondition condition() {
        return new Postcondition.Revision(component, name);
    }

    List<Label> notes() {
        return differences.stream()
                .map(difference -> Label.of(difference, "difference", name))
                .toList();
    }

    @Override
    public Outcome run(StepContext context) {
        context.expect(condition());
        return Outcome.done("");
    }

    @Override
    public void undo(StepContext context) {
        Component now = context.observe().component(component);
        List<String> outdated = now.members().stream()
                .filter(Member::outdated)
                .map(Member::name)
                .toList();
        if (!outdated.isEmpty()) {
            context.reportLeftover(
                    "the present template of " + now.workload().title() + " has not reached " + Names.list(outdated));
        }
    }
}
