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

/** Waits for the operator to apply the settings. While its rollout is paused, dbops restarts the members. */
record AwaitOperator(String component, SettingsVersion version) implements Step {
    /** An operator may ask for a restart once for each file. */
    private static final int MAX_ROUNDS = 5;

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
        for (int round = 0; round < MAX_ROUNDS; round++) {
            context.activities(SettingsActivities.class).awaitOperator(context.scopeUntilDeadline(component), version);
            Component now = SAFE_BY_DEFAULT.applies() ? context.observe().component(component) : null;
            if (now == null
                    || now.workload().heldRollout() == null
                    || now.members().stream().noneMatch(Member::outdated)) {
                return Outcome.done("the operator reports the settings applied");
            }
            context.runSteps(Replacements.of(now, Member::outdated, false));
        }
        throw new PermanentFailure("the operator keeps asking for the members of " + component
                + " to be restarted; check the operator's logs");
    }
}
