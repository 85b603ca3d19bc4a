package dev.dbops.scale;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Topology;
import dev.dbops.hazard.Disturbance;
import dev.dbops.lifecycle.Goal;
import dev.dbops.lifecycle.Impact;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.Plan;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;
import dev.dbops.undo.Change;
import java.util.List;

/**
 * One named member leaves, or comes back and catches up.
 *
 * @param from the count before
 * @param outcome what the whole request asks of its members
 */
record SetMember(String component, String member, boolean online, int from, List<String> excused, Goal outcome)
        implements Step {
    @Override
    public Label label() {
        return Label.of(
                online ? "bring " + member + " online" : "take " + member + " offline",
                online ? "bring-online" : "take-offline",
                component,
                member);
    }

    @Override
    public Impact impact(Cluster cluster) {
        Impact impact = (online || cluster.component(component).hasRoles()
                        ? Impact.REPLICAS
                        : Impact.primaryOf(component))
                .with(new Disturbance.SpecChange(component));
        return online ? impact : impact.with(new Disturbance.Removal(component, List.of(member), to()));
    }

    @Override
    public Outcome run(Run run) {
        RosterActivities roster = run.activities(RosterActivities.class);
        if (online) {
            roster.bringOnline(run.scope(component), member, from);
        } else {
            roster.takeOffline(run.scope(component), member, from);
        }
        return SetReplicas.await(run, new Change.Replicas(component, from, to(), List.of(member)), excused, outcome);
    }

    @Override
    public void undo(Run run) {
        Component now = run.observe().component(component);
        int count = now.workload().replicas();
        if (count == from) {
            return;
        }
        Step back = new SetMember(component, member, !online, to(), excused, outcome);
        if (count != to()) {
            run.leaveBehind(component + " has " + count + " members, not the " + from + " that it had");
        } else if (online) {
            run.perform(ScalePlanner.movePrimaryOff(now, from, List.of(member)).then(back));
        } else if (now.database().topology() == Topology.QUORUM) {
            run.leaveBehind(member + " stays offline: one that has left a quorum cannot rejoin with its old data");
        } else {
            run.perform(Plan.of(back));
        }
    }

    private int to() {
        return online ? from + 1 : from - 1;
    }
}
