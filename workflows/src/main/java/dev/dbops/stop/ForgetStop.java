package dev.dbops.stop;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Names;
import dev.dbops.operation.Reach;
import dev.dbops.operation.Run;
import dev.dbops.operation.Step;
import dev.dbops.workload.WorkloadActivities;
import java.util.List;

/** Clears the record that a stop made. */
record ForgetStop(List<String> components) implements Step {
    @Override
    public String name() {
        return "clear the recorded size of " + Names.list(components);
    }

    @Override
    public Reach reach(Cluster cluster) {
        return Reach.NOTHING;
    }

    @Override
    public Outcome run(Run run) {
        run.activities(WorkloadActivities.class).forgetStop(run.cluster(), components);
        return Outcome.done("");
    }
}
