package dev.dbops.evacuate;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Obstacle;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.Plan;
import dev.dbops.lifecycle.Skip;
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
        if (request.primaryOnly() && !occupancy.cordoned()) {
            return Plan.of(
                    new Skip(Label.of("move the primary off " + node, "leave", node), node + " is no longer cordoned"));
        }
        Plan moves = Plan.forEach(
                components.stream()
                        .filter(component -> !occupancy.of(component).isEmpty())
                        .toList(),
                component -> request.primaryOnly() ? movePrimary(component, occupancy) : moveAll(component, occupancy));
        return moves.then(
                new ConfirmLeft(node, components.stream().map(Component::name).toList(), request.primaryOnly()));
    }

    private static Plan moveAll(Component component, Occupancy occupancy) {
        List<Member> movable = movable(component, occupancy);
        boolean handsOver = canHandOver(component, occupancy, movable);
        List<Member> moving =
                movable.stream().filter(member -> handsOver || !member.leads()).toList();
        Plan plan = moves(
                component,
                occupancy,
                moving.stream().filter(member -> !member.leads()).toList());
        if (handsOver) {
            plan = plan.then(new HandOverFrom(component.name(), occupancy.node()))
                    .then(moves(
                            component,
                            occupancy,
                            moving.stream().filter(Member::leads).toList()));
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

    /** Where every member is on the node, one replica goes ahead. */
    private static Plan movePrimary(Component component, Occupancy occupancy) {
        List<Member> movable = movable(component, occupancy);
        if (!canHandOver(component, occupancy, movable)) {
            return Plan.EMPTY;
        }
        List<Member> ahead = movable.stream()
                .filter(member -> !member.leads() && occupancy.holdsAllOf(component))
                .sorted(Comparator.comparing(Member::healthy).thenComparing(member -> member.ineligible() != null))
                .limit(1)
                .toList();
        return moves(component, occupancy, ahead).then(new HandOverFrom(component.name(), occupancy.node()));
    }

    private static List<Member> movable(Component component, Occupancy occupancy) {
        return occupancy.of(component).stream()
                .filter(member -> occupancy.tie(component, member).isEmpty())
                .toList();
    }

    private static boolean canHandOver(Component component, Occupancy occupancy, List<Member> movable) {
        return occupancy.of(component).stream().anyMatch(Member::leads)
                && component.database().obstacle(Obstacle.NO_HANDOVER).isEmpty()
                && (!occupancy.holdsAllOf(component) || movable.stream().anyMatch(member -> !member.leads()));
    }

    /** The rolling order's own switchover is left out, since it could choose a member on the node. */
    private static Plan moves(Component component, Occupancy occupancy, List<Member> members) {
        if (members.isEmpty()) {
            return Plan.EMPTY;
        }
        Plan rolling = RollingOrder.of(component, members::contains);
        return Plan.forEach(
                        rolling.steps(),
                        step -> step instanceof RestartMembers restart
                                ? Plan.of(new MoveOff(restart, occupancy.node()))
                                : Plan.EMPTY)
                .note(rolling.notes())
                .note(Replacements.unappliedRevision(component, members::contains))
                .note(members.stream()
                        .flatMap(member -> occupancy.resident(member).map(Occupancy.Resident::caveat).stream()
                                .map(caveat -> Label.of(member.name() + " " + caveat, "caveat", member.name())))
                        .toList());
    }
}
