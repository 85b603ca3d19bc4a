package dev.dbops.reconfigure;

import dev.dbops.cluster.Cluster;
import dev.dbops.operation.Reach;
import dev.dbops.operation.Run;
import dev.dbops.operation.Step;
import dev.dbops.workload.WorkloadActivities;
import io.temporal.workflow.Workflow;
import java.time.Instant;

/** Has a Deployment roll its pods. It has no undo of its own: the file must be restored before pods start again. */
record RollOutSettings(String component) implements Step {
    @Override
    public String name() {
        return "roll out " + component;
    }

    @Override
    public Reach reach(Cluster cluster) {
        return Reach.primaryOf(component);
    }

    @Override
    public Outcome run(Run run) {
        String mark = Instant.ofEpochMilli(Workflow.currentTimeMillis()).toString();
        run.activities(WorkloadActivities.class).markRestart(run.scope(component), mark);
        return Outcome.done("marked " + mark);
    }
}
