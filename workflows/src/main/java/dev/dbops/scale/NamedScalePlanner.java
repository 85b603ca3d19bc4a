package dev.dbops.scale;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Topology;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.Step.Skip;
import dev.dbops.plan.StepContext;
import dev.dbops.scale.ScalePlanner.SetReplicas;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.undo.Change;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Plans scaling with --offline or --online, one named member at a time. If the primary is to be removed, a switchover comes first. */
final class NamedScalePlanner {
    private NamedScalePlanner() {}

    /** Plans the removal or return of the named members. {@code obstacleTo} returns the reason that a replica count is invalid, or null. */
    static Plan plan(
            ScaleRequest request, Component component, MemberNames roster, IntFunction<@Nullable String> obstacleTo) {
        boolean adding = !request.online().isEmpty();
        List<String> named = adding ? request.online() : request.offline();
        int from = component.replicas();
        List<String> present = roster.members(from);
        for (String member : named) {
            if (!present.contains(member) && !roster.offline().contains(member)) {
                throw new Refusal(component.name() + " has no member " + member + "; its members are "
                        + Names.list(present) + ", and its offline members are " + Names.list(roster.offline()));
            }
        }
        List<String> moving = named.stream()
                .filter(member -> present.contains(member) != adding)
                .sorted(Comparator.comparingInt(roster.names()::indexOf))
                .toList();
        int to = adding ? from + moving.size() : from - moving.size();
        Postcondition outcome = new Postcondition.Named(component.name(), named, adding);
        List<String> excused = component.unhealthyNames();
        AwaitHealthy verify = new AwaitHealthy(component.name(), false, excused);
        if (moving.isEmpty()) {
            Label label = Label.of(
                    (adding ? "add " : "remove ") + Names.list(named), "scale-by-name", component.name(), named);
            return Plan.of(new Skip(label, adding ? "online already" : "offline already", outcome), verify);
        }
        ScalePlanner.requireScalable(component, to, obstacleTo.apply(to));
        Plan plan = adding ? Plan.EMPTY : ScalePlanner.beforeScalingIn(component, to, moving);
        int count = from;
        List<String> offline = new ArrayList<>(roster.offline());
        for (String member : moving) {
            plan = plan.then(new SetMember(component.name(), member, adding, count, excused, outcome));
            count += adding ? 1 : -1;
            offline.removeIf(member::equals);
            List<String> members = new MemberNames(roster.names(), offline).members(count);
            if (adding && !members.contains(member)) {
                throw new Refusal(
                        member + " cannot be brought online yet: with " + count + " replicas, the members would be "
                                + Names.list(members) + ", because lower ordinals are filled first; scale out first");
            }
        }
        return plan.then(verify);
    }

    /**
     * The step that removes one named member, or adds it back and waits for it to catch up.
     *
     * @param from the replica count before this step
     * @param outcome the condition to verify at the end of the whole operation
     */
    record SetMember(
            String component, String member, boolean online, int from, List<String> excused, Postcondition outcome)
            implements Step {
        @Override
        public Label label() {
            return online
                    ? Label.of("bring " + member + " online", "bring-online", component, member)
                    : Label.of("take " + member + " offline", "take-offline", component, member);
        }

        @Override
        public Impact impact(Cluster cluster) {
            boolean replicasOnly = online || cluster.component(component).hasRoles();
            Impact impact = (replicasOnly ? Impact.REPLICAS : Impact.primaryOf(component))
                    .with(new Disturbance.SpecChange(component));
            return online ? impact : impact.with(new Disturbance.Removal(component, List.of(member), to()));
        }

        @Override
        public Outcome run(StepContext context) {
            NamedMemberActivities members = context.activities(NamedMemberActivities.class);
            if (online) {
                members.bringOnline(context.scope(component), member, from);
            } else {
                members.takeOffline(context.scope(component), member, from);
            }
            return SetReplicas.await(
                    context, new Change.Replicas(component, from, to(), List.of(member)), excused, outcome);
        }

        @Override
        public void undo(StepContext context) {
            Component now = context.observe().component(component);
            int count = now.replicas();
            if (count == from) {
                return;
            }
            Step back = new SetMember(component, member, !online, to(), excused, outcome);
            if (count != to()) {
                context.reportLeftover(
                        component + " has " + count + " members, not the " + from
                                + " that it had before this step. Someone else changed the count, so dbops did not roll it back");
            } else if (online) {
                context.runSteps(
                        ScalePlanner.movePrimaryOff(now, from, List.of(member)).then(back));
            } else if (now.database().topology() == Topology.QUORUM) {
                context.reportLeftover(member
                        + " stays offline: a member that was removed from the quorum cannot rejoin with its old data");
            } else {
                context.runSteps(Plan.of(back));
            }
        }

        private int to() {
            return online ? from + 1 : from - 1;
        }
    }
}
