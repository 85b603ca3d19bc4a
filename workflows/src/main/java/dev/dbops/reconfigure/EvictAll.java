package dev.dbops.reconfigure;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.PodId;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.MemberActivities;
import java.util.List;

/** Takes all of a Deployment's pods down together. Their replacements have other names, so none is awaited here. */
record EvictAll(String component, List<PodId> pods) implements Step {
    @Override
    public Label label() {
        return Label.of("restart all members of " + component, "restart-all", component);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.primaryOf(component)
                .with(new Disturbance.Replacement(
                        component, pods.stream().map(PodId::name).toList()));
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(MemberActivities.class).evict(context.scope(component), pods, true);
        return Outcome.done("evicted");
    }
}
