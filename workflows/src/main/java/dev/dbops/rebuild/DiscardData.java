package dev.dbops.rebuild;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.PodId;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;

/** Once it has begun it is seen through, even when cancelled, so that the member is left able to copy by itself. */
record DiscardData(String component, PodId pod) implements Step {
    @Override
    public Label label() {
        return Label.of("discard the data of " + pod.name(), "discard", component, pod.name());
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.REPLICAS.with(new Disturbance.Discard(component, pod.name()));
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(RebuildActivities.class).awaitSafeToDiscard(context.scope(component), pod);
        CancellationScope.throwCanceled();
        context.uninterrupted(() -> discard(
                context.withOwnDeadline(context.scope(component).memberTimeout().multipliedBy(2))));
        return Outcome.done("");
    }

    private void discard(StepContext context) {
        RebuildActivities rebuilds = context.activities(RebuildActivities.class);
        String remedy = "; if dbops describe does not come to show it healthy, rebuild it again";
        try {
            rebuilds.discardData(
                    context.scope(component), pod, Workflow.randomUUID().toString());
        } catch (ActivityFailure failure) {
            context.reportIrreversible("the data of " + pod.name() + " may have been discarded" + remedy);
            throw failure;
        }
        context.reportIrreversible("the data of " + pod.name() + " was discarded" + remedy);
        rebuilds.startAfresh(context.scope(component), pod);
    }
}
