package dev.dbops.evacuate;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.PodId;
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
import dev.dbops.sandbox.Outcome;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.MovePrimary;
import dev.dbops.steps.Replacements;
import dev.dbops.steps.RestartMembers;
import dev.dbops.steps.RollingOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Moves members off a node in rolling order. The primary role moves off the node even if its pod cannot. */
final class EvacuatePlanner {
    private EvacuatePlanner() {}

    static Plan plan(EvacuateRequest request, Cluster cluster, Occupancy occupancy) {
        String node = occupancy.node();
        List<Component> components = cluster.select(request.target().components());
        if (request.beforeCordon()) {
            return switchOverFirst(components, occupancy);
        } else if (request.primaryOnly() && !occupancy.cordoned()) {
            return skip(node, node + " is no longer cordoned");
        }
        if (request.options().requirePoolerHold()) {
            components.forEach(component -> requireOwnSwitchover(component, occupancy));
        }
        Plan moves = Plan.forEach(
                components.stream()
                        .filter(component -> !occupancy.of(component).isEmpty())
                        .toList(),
                component -> request.primaryOnly() ? movePrimary(component, occupancy) : moveAll(component, occupancy));
        return moves.then(
                new ConfirmLeft(node, components.stream().map(Component::name).toList(), request.primaryOnly()));
    }

    private static Plan switchOverFirst(List<Component> components, Occupancy occupancy) {
        List<String> operated = components.stream()
                .filter(occupancy::operatorSwitchesOver)
                .map(Component::name)
                .toList();
        String node = occupancy.node();
        if (operated.isEmpty()) {
            return skip(node, "no member is on " + node);
        }
        return Plan.forEach(operated, name -> Plan.of(new SwitchOverOffNode(name, node)))
                .then(new ConfirmLeft(node, operated, true));
    }

    private static Plan skip(String node, String why) {
        return Plan.of(new Skip(Label.of("move the primary off " + node, "leave", node), why));
    }

    /** If both members of a pair are on the node, the operator switches over as soon as the replica has moved. */
    private static boolean operatorMovesPrimary(Component component, Occupancy occupancy) {
        return occupancy.operatorSwitchesOver(component)
                && component.members().size() == 2
                && occupancy.holdsAllOf(component);
    }

    private static void requireOwnSwitchover(Component component, Occupancy occupancy) {
        if (operatorMovesPrimary(component, occupancy)) {
            throw new Refusal(operatorsSwitchover(component) + ". Scale out first, or leave out --require-pooler-hold");
        }
    }

    private static String operatorsSwitchover(Component component) {
        return "the operator moves the primary of " + component.name()
                + " by itself once the replica is on another node, and PgBouncer is not paused for that";
    }

    private static Plan moveAll(Component component, Occupancy occupancy) {
        List<Member> movable = movable(component, occupancy);
        boolean handsOver = canHandOver(component, occupancy, movable);
        List<Member> moving =
                movable.stream().filter(member -> handsOver || !member.leads()).toList();
        // An operator that reacts to a cordon would switch over by itself once the last replica had moved.
        List<Member> ahead = handsOver && occupancy.operatorSwitchesOver(component)
                ? firstToLeave(component, occupancy, movable)
                : moving.stream().filter(member -> !member.leads()).toList();
        Plan plan = moves(component, occupancy, ahead);
        if (handsOver) {
            List<Member> rest =
                    moving.stream().filter(member -> !ahead.contains(member)).toList();
            plan = plan.then(new SwitchOverOffNode(component.name(), occupancy.node()))
                    .then(moves(component, occupancy, rest));
        }
        if (handsOver
                && occupancy.operatorSwitchesOver(component)
                && !occupancy.cordoned()
                && !occupancy.holdsAllOf(component)) {
            plan = plan.note(
                    "the switchover comes before the cordon, which would make the operator switch over by itself",
                    "before-cordon",
                    component.name());
        }
        if (!plan.steps().isEmpty()) {
            List<String> excused = new ArrayList<>(component.unhealthyNames());
            moving.forEach(member -> excused.remove(member.name()));
            plan = plan.then(new AwaitHealthy(component.name(), false, excused));
        }
        for (Member member : occupancy.of(component)) {
            if (!moving.contains(member)) {
                Obstacle why = occupancy.obstacle(component, member).orElseThrow();
                plan = plan.note(
                        member.name() + " will be left on " + occupancy.node() + ": it " + why, "stays", member.name());
            }
        }
        return plan;
    }

    private static Plan movePrimary(Component component, Occupancy occupancy) {
        List<Member> movable = movable(component, occupancy);
        if (!canHandOver(component, occupancy, movable)) {
            return Plan.EMPTY;
        }
        return moves(component, occupancy, firstToLeave(component, occupancy, movable))
                .then(new SwitchOverOffNode(component.name(), occupancy.node()));
    }

    /** If every member is on the node, one replica moves first, so that there is a candidate elsewhere. */
    private static List<Member> firstToLeave(Component component, Occupancy occupancy, List<Member> movable) {
        return movable.stream()
                .filter(member -> !member.leads() && occupancy.holdsAllOf(component))
                .sorted(Comparator.comparing(Member::healthy).thenComparing(member -> member.ineligible() != null))
                .limit(1)
                .toList();
    }

    private static List<Member> movable(Component component, Occupancy occupancy) {
        return occupancy.of(component).stream()
                .filter(member -> occupancy.whyUnschedulable(component, member).isEmpty())
                .toList();
    }

    private static boolean canHandOver(Component component, Occupancy occupancy, List<Member> movable) {
        return occupancy.of(component).stream().anyMatch(Member::leads)
                && component.database().limitation(Limitation.NO_HANDOVER).isEmpty()
                && (!occupancy.holdsAllOf(component) || movable.stream().anyMatch(member -> !member.leads()));
    }

    /** The rolling order's own switchover is left out, since it could choose a member on the node. */
    private static Plan moves(Component component, Occupancy occupancy, List<Member> members) {
        if (members.isEmpty()) {
            return Plan.EMPTY;
        }
        boolean movesPrimary =
                operatorMovesPrimary(component, occupancy) && members.stream().noneMatch(Member::leads);
        Plan rolling = RollingOrder.of(component, members::contains);
        Plan plan = Plan.EMPTY;
        for (Step step : rolling.steps()) {
            if (step instanceof RestartMembers restart) {
                plan = plan.then(new MoveOff(restart, occupancy.node(), movesPrimary));
            }
        }
        if (movesPrimary) {
            plan = plan.note(operatorsSwitchover(component), "operator-switches", component.name());
        }
        return plan.note(rolling.notes())
                .note(Replacements.unappliedRevision(component, members::contains))
                .note(members.stream()
                        .flatMap(member -> occupancy.resident(member).map(Occupancy.Resident::caveat).stream()
                                .map(caveat -> Label.of(member.name() + " " + caveat, "caveat", member.name())))
                        .toList());
    }

    /** Fails if members are still on the node. It runs last, so that every member that can move has moved. */
    record ConfirmLeft(String node, List<String> components, boolean primaryOnly) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of(
                    "confirm that no " + (primaryOnly ? "primary" : "member") + " is on " + node, "confirm-left", node);
        }

        @Override
        public Outcome run(StepContext context) {
            Cluster cluster = context.observe();
            Occupancy occupancy = Occupancy.read(context, node);
            List<String> left = new ArrayList<>();
            for (Component component : cluster.select(components)) {
                for (Member member : occupancy.of(component)) {
                    if (!primaryOnly || mayLead(component, member)) {
                        Optional<String> why =
                                occupancy.obstacle(component, member).map(Obstacle::reason);
                        left.add(member.name() + " " + why.orElse("could move now, if you drain the node again"));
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
                    || (component.primary().isEmpty() && component.database().topology() != Topology.LEADERLESS);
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
            Occupancy occupancy = Occupancy.read(context, node);
            List<String> residents =
                    occupancy.of(seen).stream().map(Member::name).toList();
            if (residents.isEmpty() || occupancy.holdsAllOf(seen)) {
                return Outcome.skipped((residents.isEmpty() ? "no member" : "every member") + " is on " + node);
            }
            context.expectServing(component);
            return MovePrimary.awayFrom(component, residents).run(context);
        }
    }

    /**
     * Restarts members so that they are scheduled elsewhere. It checks again that they fit, since that may have changed.
     *
     * @param movesPrimary whether an operator reacts with a switchover
     */
    record MoveOff(RestartMembers restart, String node, boolean movesPrimary) implements Step {
        @Override
        public Label label() {
            List<String> names = restart.pods().stream().map(PodId::name).toList();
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
            Occupancy occupancy = Occupancy.read(context, node);
            if (!occupancy.cordoned()) {
                throw new PermanentFailure(
                        node + " is not cordoned, so a member could come back to it; run dbops drain " + node);
            }
            for (Member member : occupancy.of(component)) {
                Optional<Obstacle> obstacle = occupancy.obstacle(component, member);
                if (restart.pods().contains(member.pod()) && obstacle.isPresent()) {
                    return Outcome.skipped(member.name() + " " + obstacle.get());
                }
            }
            return restart.run(context);
        }
    }
}
