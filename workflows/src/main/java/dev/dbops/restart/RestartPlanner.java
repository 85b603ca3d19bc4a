package dev.dbops.restart;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step.Skip;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.Replacements;
import dev.dbops.steps.RollOut;
import dev.dbops.steps.RollingOrder;
import java.util.Comparator;
import java.util.List;

/** One component after another, each in its rolling order. */
public final class RestartPlanner {
    private RestartPlanner() {}

    public static Plan plan(RestartRequest request, Cluster cluster) {
        if (!request.members().isEmpty()) {
            return Plan.forEach(
                    request.members().stream()
                            .map(member ->
                                    cluster.componentOf(member, request.target().components()))
                            .distinct()
                            .toList(),
                    component -> restart(component, request.members()));
        }
        List<Component> components = cluster.select(request.target().components());
        if (components.stream().allMatch(component -> component.workload().replicas() == 0)) {
            throw new Refusal("there are no members to restart; use dbops start");
        }
        // A pooler's pod that is draining can no longer be held, so the poolers wait until the primary has moved.
        return Plan.forEach(
                components.stream()
                        .sorted(Comparator.comparing(each ->
                                SAFE_BY_DEFAULT.applies() && cluster.poolers().contains(each.name())))
                        .toList(),
                RestartPlanner::restart);
    }

    /** Other members that are unwell may stay so. */
    private static Plan restart(Component component, List<String> named) {
        if (named.containsAll(component.memberNames())) {
            return restart(component);
        } else if (component.workload().rollout() == Workload.ReplacedBy.BY_DEPLOYMENT) {
            throw new Refusal(
                    component.workload().title() + " replaces its own pods, under new names, so dbops cannot restart"
                            + " just one; leave out --member");
        }
        List<String> unwell = component.unhealthyNames().stream()
                .filter(name -> !named.contains(name))
                .toList();
        return RollingOrder.of(component, member -> named.contains(member.name()))
                .note(Replacements.unappliedRevision(component, member -> named.contains(member.name())))
                .then(new AwaitHealthy(component.name(), false, unwell));
    }

    /** Replaces every member of the component, whoever rolls its pods, and sees it healthy. */
    public static Plan restart(Component component) {
        Workload workload = component.workload();
        if (workload.replicas() == 0) {
            return Plan.of(new Skip(
                    Label.of("restart " + component.name(), "restart", component.name()), "it has no members"));
        }
        // An operator would take the primary down with no switchover, so it is left only what dbops cannot do better.
        boolean canSwitchOver = component.hasRoles()
                && component.database().limitation(Limitation.NO_HANDOVER).isEmpty();
        if (workload.rollout() == Workload.ReplacedBy.BY_DBOPS
                || (workload.rollout() == Workload.ReplacedBy.BY_OPERATOR && canSwitchOver)) {
            return RollingOrder.of(component, member -> true)
                    .note(Replacements.unappliedRevision(component))
                    .then(new AwaitHealthy(component.name(), false));
        }
        workload.requireWritable();
        return Plan.of(new RollOut(
                        component.name(),
                        workload.rollout(),
                        workload.restartMark(),
                        component.members().stream().map(Member::pod).toList()))
                .then(Replacements.byController(component));
    }
}
