package dev.dbops.reconfigure;

import dev.dbops.cluster.Cluster;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.WorkloadActivities;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Rids a Deployment of the pods that started with the new settings. After a rollout, its former mark does that and
 * spares the others.
 *
 * @param afresh whether pods were replaced or hurt without a rollout, so that only a new one reaches them
 */
record RollBackSettings(
        String component,
        @Nullable String formerMark,
        @Nullable String mark,
        boolean afresh) implements Step {
    @Override
    public Label label() {
        return Label.of("roll " + component + " back", "roll-back", component);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.EVERYTHING.with(new Disturbance.ControllerRollout(component));
    }

    @Override
    public Outcome run(StepContext context) {
        if (afresh) {
            return new RollOutSettings(component).run(context);
        }
        if (Objects.equals(formerMark, mark)) {
            return Outcome.skipped("no pod was replaced");
        }
        context.activities(WorkloadActivities.class).markRestart(context.scope(component), formerMark);
        return Outcome.done("its template is as it was");
    }
}
