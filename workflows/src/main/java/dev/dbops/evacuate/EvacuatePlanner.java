package dev.dbops.evacuate;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step.Skip;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.Replacements;
import dev.dbops.steps.RestartMembers;
import dev.dbops.steps.RollingOrder;
import java.util.Comparator;
import java.util.List;

/** The members that can move go in the rolling order. The primary moves off the node even where its pod cannot. */
final class EvacuatePlanner {
    private EvacuatePlanner() {}

    static Plan plan(EvacuateRequest request, Cluster cluster, Occupancy occupancy) {
        String node = occupancy.node();
        List<Component> components = cluster.select(request.target().components());
        if (request.beforeCordon()) {
            return switchOverFirst(components, occupancy);
        } else if (request.primaryOnly() && !occupancy.cordoned()) {
            return Plan.of(
                    new Skip(Label.of("move the primary off " + node, "leave", node), node + " is no longer cordoned"));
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
        return operated.isEmpty()
                ? Plan.of(new Skip(
                        Label.of("move the primary off " + occupancy.node(), "leave", occupancy.node()),
                        "no member is on " + occupancy.node()))
                : Plan.forEach(operated, name -> Plan.of(new HandOverFrom(name, occupancy.node())))
                        .then(new ConfirmLeft(occupancy.node(), operated, true));
    }

    /** With both of two members on the node, moving the replica is all that the operator waits for. */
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
                + " by itself once the replica is on another node, and no pooler's clients are held for that";
    }

    private static Plan moveAll(Component component, Occupancy occupancy) {
        List<Member> movable = movable(component, occupancy);
        boolean handsOver = canHandOver(component, occupancy, movable);
        List<Member> moving =
                movable.stream().filter(member -> handsOver || !member.leads()).toList();
        // An operator that answers a cordon would make the switchover itself, after the last replica.
        List<Member> ahead = handsOver && occupancy.operatorSwitchesOver(component)
                ? firstToLeave(component, occupancy, movable)
                : moving.stream().filter(member -> !member.leads()).toList();
        Plan plan = moves(component, occupancy, ahead);
        if (handsOver) {
            plan = plan.then(new HandOverFrom(component.name(), occupancy.node()))
                    .then(moves(
                            component,
                            occupancy,
                            moving.stream()
                                    .filter(member -> !ahead.contains(member))
                                    .toList()));
        }
        if (handsOver
                && occupancy.operatorSwitchesOver(component)
                && !occupancy.cordoned()
                && !occupancy.holdsAllOf(component)) {
            plan = plan.note(
                    "the switchover comes before the cordon, to which the operator would answer with one of its own",
                    "before-cordon",
                    component.name());
        }
        if (!plan.steps().isEmpty()) {
            List<String> names = moving.stream().map(Member::name).toList();
            plan = plan.then(new AwaitHealthy(
                    component.name(),
                    false,
                    component.unhealthyNames().stream()
                            .filter(name -> !names.contains(name))
                            .toList()));
        }
        return plan.note(occupancy.of(component).stream()
                .filter(member -> !moving.contains(member))
                .map(member -> Label.of(
                        member.name() + " will be left on " + occupancy.node() + ": it "
                                + occupancy.obstacle(component, member).orElseThrow(),
                        "stays",
                        member.name()))
                .toList());
    }

    private static Plan movePrimary(Component component, Occupancy occupancy) {
        List<Member> movable = movable(component, occupancy);
        if (!canHandOver(component, occupancy, movable)) {
            return Plan.EMPTY;
        }
        return moves(component, occupancy, firstToLeave(component, occupancy, movable))
                .then(new HandOverFrom(component.name(), occupancy.node()));
    }

    /** Where every member is on the node, one replica goes ahead. */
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
        return Plan.forEach(
                        rolling.steps(),
                        step -> step instanceof RestartMembers restart
                                ? Plan.of(new MoveOff(restart, occupancy.node(), movesPrimary))
                                : Plan.EMPTY)
                .note(
                        movesPrimary
                                ? List.of(
                                        Label.of(operatorsSwitchover(component), "operator-switches", component.name()))
                                : List.of())
                .note(rolling.notes())
                .note(Replacements.unappliedRevision(component, members::contains))
                .note(members.stream()
                        .flatMap(member -> occupancy.resident(member).map(Occupancy.Resident::caveat).stream()
                                .map(caveat -> Label.of(member.name() + " " + caveat, "caveat", member.name())))
                        .toList());
    }
}
