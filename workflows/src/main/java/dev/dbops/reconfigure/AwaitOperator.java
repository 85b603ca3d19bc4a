package dev.dbops.reconfigure;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.Replacements;

/** Leaves the reload or restart to the operator that renders the files. While it is held back, dbops does the restart. */
record AwaitOperator(String component, SettingsVersion revision) implements Step {
    /** An operator may ask for a restart once for each file. */
    private static final int MOST_ROUNDS = 5;

    @Override
    public Label label() {
        return Label.of("wait for the operator to apply the settings to " + component, "await-operator", component);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.NONE.with(new Disturbance.ControllerRollout(component));
    }

    @Override
    public Outcome run(StepContext context) {
        for (int round = 0; round < MOST_ROUNDS; round++) {
            context.activities(SettingsActivities.class).awaitOperator(context.scopeUntilDeadline(component), revision);
            if (!SAFE_BY_DEFAULT.applies() || !restartHeldMembers(context)) {
                return Outcome.done("it reports them applied");
            }
        }
        throw new PermanentFailure(
                "the operator keeps asking for the members of " + component + " to be restarted; see its logs");
    }

    private boolean restartHeldMembers(StepContext context) {
        Component now = context.observe().component(component);
        if (now.workload().heldRollout() == null || now.members().stream().noneMatch(Member::outdated)) {
            return false;
        }
        context.runSteps(Replacements.of(now, Member::outdated, false));
        return true;
    }
}
