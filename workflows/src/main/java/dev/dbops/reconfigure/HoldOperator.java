package dev.dbops.reconfigure;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.ReleaseRollout;
import dev.dbops.steps.WorkloadActivities;
import java.util.Optional;

/**
 * Keeps an operator from restarting the members for new settings, since it would not wait for a switchover to end. The
 * hold is that of an upgrade to the present version, so the next operation repairs it if this one is terminated.
 */
record HoldOperator(String component, TemplateValue version) implements Step {
    /** Empty where dbops cannot hold the operator back, and for a run that 0.1.0 began. */
    static Optional<HoldOperator> of(Component component, Assessment assessment) {
        return Optional.ofNullable(component.workload().template().serviceVersion())
                .filter(version ->
                        assessment.operated() && SAFE_BY_DEFAULT.applies() && !Applying.rollsItself(component))
                .map(version -> new HoldOperator(component.name(), new TemplateValue.ServiceVersion(version)));
    }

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
                    + " stay held; the next dbops operation brings its members up to date by role");
        }
    }
}
