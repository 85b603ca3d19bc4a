package dev.dbops.scale;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.member.MemberActivities;
import dev.dbops.operation.Plan;
import dev.dbops.operation.Reach;
import dev.dbops.operation.Run;
import dev.dbops.operation.Scope;
import dev.dbops.operation.Step;
import dev.dbops.undo.Change;
import dev.dbops.workload.WorkloadActivities;
import java.util.List;

/** One change of the count, and the wait for members to arrive and catch up, or to go. */
record SetReplicas(String component, int from, int to, List<String> excused) implements Step {
    @Override
    public String name() {
        return "scale " + component + " from " + from + " to " + to;
    }

    @Override
    public Reach reach(Cluster cluster) {
        return to > from || cluster.component(component).hasRoles() ? Reach.REPLICAS : Reach.primaryOf(component);
    }

    @Override
    public Outcome run(Run run) {
        run.activities(WorkloadActivities.class).setReplicas(run.scope(component), from, to);
        run.activities(WorkloadActivities.class).awaitReplicas(run.patientScope(component), to);
        run.changed(new Change.Replicas(component, from, to));
        if (to < from) {
            return Outcome.done("removed");
        }
        Scope firstCopy = run.patientScope(component);
        run.activities(MemberActivities.class).awaitHealthy(firstCopy, false, excused, firstCopy.limit());
        return Outcome.done("added and caught up");
    }

    @Override
    public void undo(Run run) {
        Component now = run.observe().component(component);
        int count = now.workload().replicas();
        if (count != from && count != to) {
            run.leaveBehind(component + " has " + count + " members, not the " + from + " that it had");
        } else if (to > from) {
            // Also where the count never changed: the database may have been told to expect the member.
            run.perform(ScalePlanner.movePrimaryOff(now, from).then(new SetReplicas(component, to, from, excused)));
            if (count == to
                    && now.workload().has(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER)
                    && !now.workload().has(Workload.Trait.RETIRES_CLAIMS)) {
                run.leaveBehind("the volume claims of " + Names.list(ScalePlanner.leaving(now, from)) + " remain");
            }
        } else if (count == to && now.database().topology() == Topology.QUORUM) {
            run.leaveBehind(component + " stays at " + to
                    + " members: one that has left a quorum cannot rejoin with its old data");
        } else if (count == to) {
            run.perform(Plan.of(new SetReplicas(component, to, from, excused)));
        }
    }
}
