package dev.dbops.reconfigure;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.Replacements.ReleaseRollout;
import dev.dbops.steps.WorkloadActivities;

/**
 * Pauses the operator's rollout, because the operator would restart members without waiting for a switchover to finish.
 * The pause is an upgrade to the current version, so if this operation is terminated, the next one cleans it up.
 */
record HoldOperator(String component, TemplateValue version) implements Step {

    @Override
    public Label label() {
        return Label.of("keep the operator from restarting " + component, "hold-operator", component);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.primaryOf(component);
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(WorkloadActivities.class)
                .changeTemplate(context.scope(component), version, version, version);
        return Outcome.done("");
    }

    @Override
    public void undo(StepContext context) {
        Component now = context.observe().component(component);
        if (now.members().stream().noneMatch(Member::outdated)) {
            context.runSteps(Plan.of(new ReleaseRollout(component)));
        } else if (now.workload().heldRollout() != null) {
            context.reportLeftover("the rollouts of " + now.workload().title()
                    + " stay paused; the next dbops operation updates its members, the primary last");
        }
    }
}
