package dev.dbops.rebuild;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.PodId;
import dev.dbops.hazard.Disturbance;
import dev.dbops.lifecycle.Impact;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;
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
    public Outcome run(Run run) {
        run.activities(RebuildActivities.class).awaitSafeToDiscard(run.scope(component), pod);
        CancellationScope.throwCanceled();
        run.uninterrupted(() ->
                discard(run.withOvertime(run.scope(component).memberTimeout().multipliedBy(2))));
        return Outcome.done("");
    }

    private void discard(Run run) {
        RebuildActivities rebuilds = run.activities(RebuildActivities.class);
        String remedy = "; if dbops describe does not come to show it healthy, rebuild it again";
        try {
            rebuilds.discardData(
                    run.scope(component), pod, Workflow.randomUUID().toString());
        } catch (ActivityFailure failure) {
            run.changedForGood("the data of " + pod.name() + " may have been discarded" + remedy);
            throw failure;
        }
        run.changedForGood("the data of " + pod.name() + " was discarded" + remedy);
        rebuilds.startAfresh(run.scope(component), pod);
    }
}
