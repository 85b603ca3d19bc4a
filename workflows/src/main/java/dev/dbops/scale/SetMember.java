package dev.dbops.scale;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Topology;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.undo.Change;
import java.util.List;

/**
 * One named member leaves, or comes back and catches up.
 *
 * @param from the count before
 * @param outcome what the whole request asks of its members
 */
record SetMember(String component, String member, boolean online, int from, List<String> excused, Postcondition outcome)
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
    public Outcome run(StepContext context) {
        RosterActivities roster = context.activities(RosterActivities.class);
        if (online) {
            roster.bringOnline(context.scope(component), member, from);
        } else {
            roster.takeOffline(context.scope(component), member, from);
        }
        return SetReplicas.await(
                context, new Change.Replicas(component, from, to(), List.of(member)), excused, outcome);
    }

    @Override
    public void undo(StepContext context) {
        Component now = context.observe().component(component);
        int count = now.workload().replicas();
        if (count == from) {
            return;
        }
        Step back = new SetMember(component, member, !online, to(), excused, outcome);
        if (count != to()) {
            context.reportLeftover(component + " has " + count + " members, not the " + from + " that it had");
        } else if (online) {
            context.runSteps(
                    ScalePlanner.movePrimaryOff(now, from, List.of(member)).then(back));
        } else if (now.database().topology() == Topology.QUORUM) {
            context.reportLeftover(
                    member + " stays offline: one that has left a quorum cannot rejoin with its old data");
        } else {
            context.runSteps(Plan.of(back));
        }
    }

    private int to() {
        return online ? from + 1 : from - 1;
    }
}
