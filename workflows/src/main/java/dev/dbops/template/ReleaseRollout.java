package dev.dbops.template;

import dev.dbops.cluster.Cluster;
import dev.dbops.operation.Reach;
import dev.dbops.operation.Run;
import dev.dbops.operation.Step;
import dev.dbops.workload.WorkloadActivities;

/** Gives the workload its own update strategy back, once there is nothing left for the controller to roll. */
record ReleaseRollout(String component) implements Step {
    @Override
    public String name() {
        return "put back the update strategy of " + component;
    }

    @Override
    public Reach reach(Cluster cluster) {
        return Reach.NOTHING;
    }

    @Override
    public Outcome run(Run run) {
        run.activities(WorkloadActivities.class).releaseRollout(run.scope(component));
        return Outcome.done("");
    }
}
