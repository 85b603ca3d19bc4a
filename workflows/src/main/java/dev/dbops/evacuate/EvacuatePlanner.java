package dev.dbops.evacuate;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Topology;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.Step.Skip;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.MovePrimary;
import dev.dbops.steps.Replacements;
import dev.dbops.steps.RestartMembers;
import dev.dbops.steps.RollingOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Plans moving members off a node, one at a time. If the primary's pod cannot move, dbops still switches over to a member on another node. */
final class EvacuatePlanner {
    private EvacuatePlanner() {}

    static Plan plan(EvacuateRequest request, Cluster cluster, MembersOnNode onNode) {
        String node = onNode.node();
        List<Component> components = cluster.select(request.target().components());
        if (request.beforeCordon()) {
            return switchOverFirst(components, onNode);
        } else if (request.primaryOnly() && !onNode.cordoned()) {
            return skip(node, node + " is no longer cordoned");
        }
        for (Component component : components) {
            if (request.options().requirePoolerHold() && operatorMovesPrimary(component, onNode)) {
                throw new Refusal(
                        operatorsSwitchover(component)
                                + ". Add a database replica first, or leave out --require-pooler-hold to go on without pausing PgBouncer");
            }
        }
        Plan plan = Plan.EMPTY;
        for (Component component : components) {
            if (!onNode.of(component).isEmpty()) {
                plan = plan.then(request.primaryOnly() ? movePrimary(component, onNode) : moveAll(component, onNode));
            }
        }
        return plan.then(new ConfirmLeft(node, Component.names(components), request.primaryOnly()));
    }

    private static Plan switchOverFirst(List<Component> components, MembersOnNode onNode) {
        List<String> operated = components.stream()
                .filter(onNode::operatorSwitchesOver)
                .map(Component::name)
                .toList();
        String node = onNode.node();
        if (operated.isEmpty()) {
            return skip(node, "no member is on " + node);
        }
        return Plan.forEach(operated, name -> Plan.of(new SwitchOverOffNode(name, node)))
                .then(new ConfirmLeft(node, operated, true));
    }

    private static Plan skip(String node, String why) {
        return Plan.of(new Skip(Label.of("move the primary off " + node, "leave", node), why));
    }

    /** Returns whether moving the replica will make the operator (CloudNativePG) switch over: there are two members, and both are on the drained node. */
    private static boolean operatorMovesPrimary(Component component, MembersOnNode onNode) {
        return onNode.operatorSwitchesOver(component)
                && component.members().size() == 2
                && onNode.holdsAllOf(component);
    }

    private static String operatorsSwitchover(Component component) {
        return "the operator moves the primary of " + component.name()
                + " by itself once the replica is on another node, and PgBouncer is not paused for that switchover";
    }

    private static Plan moveAll(Component component, MembersOnNode onNode) {
        List<Member> movable = movable(component, onNode);
        boolean handsOver = canHandOver(component, onNode, movable);
        List<Member> moving =
                movable.stream().filter(member -> handsOver || !member.leads()).toList();
        // CloudNativePG switches over by itself once the last replica leaves a cordoned node, so dbops switches over
        // before that.
        boolean operated = handsOver && onNode.operatorSwitchesOver(component);
        List<Member> ahead = operated
                ? firstToLeave(component, onNode, movable)
                : moving.stream().filter(member -> !member.leads()).toList();
        Plan plan = moves(component, onNode, ahead);
        if (handsOver) {
            List<Member> rest =
                    moving.stream().filter(member -> !ahead.contains(member)).toList();
            plan = plan.then(new SwitchOverOffNode(component.name(), onNode.node()))
                    .then(moves(component, onNode, rest));
        }
        if (operated && !onNode.cordoned() && !onNode.holdsAllOf(component)) {
            String note = "the switchover comes before the cordon, which would make the operator switch over by itself";
            plan = plan.note(note, "before-cordon", component.name());
        }
        if (!plan.steps().isEmpty()) {
            List<String> excused = component.namesWhere(member -> !member.healthy() && !moving.contains(member));
            plan = plan.then(new AwaitHealthy(component.name(), false, excused));
        }
        for (Member member : onNode.of(component)) {
            if (!moving.contains(member)) {
                Obstacle why = onNode.obstacle(component, member).orElseThrow();
                plan = plan.note(
                        member.name() + " will be left on " + onNode.node() + ": it " + why, "stays", member.name());
            }
        }
        return plan;
    }

    private static Plan movePrimary(Component component, MembersOnNode onNode) {
        List<Member> movable = movable(component, onNode);
        if (!canHandOver(component, onNode, movable)) {
            return Plan.EMPTY;
        }
        return moves(component, onNode, firstToLeave(component, onNode, movable))
                .then(new SwitchOverOffNode(component.name(), onNode.node()));
    }

    /** Returns one replica to move first if all members are on the drained node, so that the switchover has a candidate on another node. */
    private static List<Member> firstToLeave(Component component, MembersOnNode onNode, List<Member> movable) {
        return movable.stream()
                .filter(member -> !member.leads() && onNode.holdsAllOf(component))
                .sorted(Comparator.comparing(Member::healthy).thenComparing(member -> member.ineligible() != null))
                .limit(1)
                .toList();
    }

    private static List<Member> movable(Component component, MembersOnNode onNode) {
        return onNode.of(component).stream()
                .filter(member -> onNode.whyUnschedulable(component, member).isEmpty())
                .toList();
    }

    private static boolean canHandOver(Component component, MembersOnNode onNode, List<Member> movable) {
        return onNode.of(component).stream().anyMatch(Member::leads)
                && component.database().limitation(Limitation.NO_HANDOVER).isEmpty()
                && (!onNode.holdsAllOf(component) || movable.stream().anyMatch(member -> !member.leads()));
    }

    /** Plans moving the members off the node as a rolling restart, minus its usual switchover, which could promote a member on that same node. */
    private static Plan moves(Component component, MembersOnNode onNode, List<Member> members) {
        if (members.isEmpty()) {
            return Plan.EMPTY;
        }
        boolean movesPrimary =
                operatorMovesPrimary(component, onNode) && members.stream().noneMatch(Member::leads);
        Plan rolling = RollingOrder.of(component, members::contains);
        Plan plan = Plan.EMPTY;
        for (Step step : rolling.steps()) {
            if (step instanceof RestartMembers restart) {
                plan = plan.then(new MoveOff(restart, onNode.node(), movesPrimary));
            }
        }
        if (movesPrimary) {
            plan = plan.note(operatorsSwitchover(component), "operator-switches", component.name());
        }
        return plan.note(rolling.notes())
                .note(Replacements.unappliedRevision(component, members::contains))
                .note(members.stream()
                        .flatMap(member -> onNode.resident(member).map(MembersOnNode.Entry::caveat).stream()
                                .map(caveat -> Label.of(member.name() + " " + caveat, "caveat", member.name())))
                        .toList());
    }

    /** Fails the operation if members are still on the drained node. This step runs last, so that every member that can move has moved. */
    record ConfirmLeft(String node, List<String> components, boolean primaryOnly) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of(
                    "check that no " + (primaryOnly ? "primary" : "member") + " is on " + node, "confirm-left", node);
        }

        @Override
        public Outcome run(StepContext context) {
            Cluster cluster = context.observe();
            MembersOnNode onNode = MembersOnNode.read(context, node);
            List<String> left = new ArrayList<>();
            for (Component component : cluster.select(components)) {
                for (Member member : onNode.of(component)) {
                    if (!primaryOnly || mayLead(component, member)) {
                        Optional<String> why =
                                onNode.obstacle(component, member).map(Obstacle::reason);
                        left.add(member.name() + " " + why.orElse("can be moved now; use dbops drain"));
                    }
                }
            }
            if (!left.isEmpty()) {
                throw new PermanentFailure("left running on " + node + ": " + String.join("; ", left));
            }
            return Outcome.done("");
        }

        private static boolean mayLead(Component component, Member member) {
            return member.leads()
                    || (component.upstream().isEmpty() && component.database().topology() != Topology.LEADERLESS);
        }
    }

    /** Switches over to a member on another node. The candidates are known only after the replicas have moved. */
    record SwitchOverOffNode(String component, String node) implements Step {
        @Override
        public Label label() {
            return Label.of(
                    "switch " + component + " over to a member that is not on " + node, "switch-off", component, node);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.primaryOf(component).with(new Disturbance.Switchover(component));
        }

        @Override
        public Outcome run(StepContext context) {
            Component seen = context.observe().component(component);
            MembersOnNode onNode = MembersOnNode.read(context, node);
            List<String> residents = onNode.of(seen).stream().map(Member::name).toList();
            if (residents.isEmpty() || onNode.holdsAllOf(seen)) {
                return Outcome.skipped((residents.isEmpty() ? "no member" : "every member") + " is on " + node);
            }
            context.expectServing(component);
            return MovePrimary.awayFrom(component, residents).run(context);
        }
    }

    /**
     * Restarts members so that they are scheduled on another node, after checking again that another node can take them.
     *
     * @param movesPrimary whether the operator will react to the move by switching over
     */
    record MoveOff(RestartMembers restart, String node, boolean movesPrimary) implements Step {
        @Override
        public Label label() {
            List<String> names = restart.names();
            return Label.of("move " + Names.list(names) + " off " + node, "move", restart.component(), names);
        }

        @Override
        public Impact impact(Cluster cluster) {
            Impact impact = restart.impact(cluster);
            return movesPrimary ? new Impact(true, true, restart.component(), impact.disturbances()) : impact;
        }

        @Override
        public Outcome run(StepContext context) {
            Component component = context.observe().component(restart.component());
            MembersOnNode onNode = MembersOnNode.read(context, node);
            if (!onNode.cordoned()) {
                throw new PermanentFailure(
                        node + " is not cordoned, so a member could come back to it; run dbops drain " + node);
            }
            for (Member member : onNode.of(component)) {
                Optional<Obstacle> obstacle = onNode.obstacle(component, member);
                if (restart.pods().contains(member.pod()) && obstacle.isPresent()) {
                    return Outcome.skipped(member.name() + " " + obstacle.get());
                }
            }
            return restart.run(context);
        }
    }
}
