package dev.dbops.stop;

import dev.dbops.cluster.Cluster;
import dev.dbops.operation.Reach;
import dev.dbops.operation.Run;
import dev.dbops.operation.Step;
import dev.dbops.workload.WorkloadActivities;

/** Sees the last pod go. */
record AwaitStopped(String component) implements Step {
    @Override
    public String name() {
        return "see " + component + " stopped";
    }

    @Override
    public Reach reach(Cluster cluster) {
        return Reach.NOTHING;
    }

    @Override
    public Outcome run(Run run) {
        run.activities(WorkloadActivities.class).awaitStopped(run.patientScope(component));
        return Outcome.done("no pods are left");
    }
}
