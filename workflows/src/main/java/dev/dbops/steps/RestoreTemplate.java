package dev.dbops.steps;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import java.util.List;
import java.util.function.Predicate;

/** Returns one field of the template to its former value. */
public record RestoreTemplate(String component, TemplateValue from, TemplateValue to) implements Step {
    /** Restores the template, then replaces the members that ran the other one, a stuck one first. */
    public static void rollBack(
            StepContext context, String component, TemplateValue from, TemplateValue to, List<PodId> spared) {
        context.runSteps(Plan.of(new RestoreTemplate(component, from, to)));
        Component now = context.observe().component(component);
        Predicate<Member> changed = member -> member.outdated() && !spared.contains(member.pod());
        context.runSteps(Replacements.of(now, changed, true));
    }

    @Override
    public Label label() {
        return Label.of("return " + component + " to " + to.describe(), "restore-template", component, to);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.EVERYTHING;
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(WorkloadActivities.class).changeTemplate(context.scope(component), from, to, to);
        return Outcome.done("");
    }
}
