package dev.dbops.restart;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step.Skip;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.Replacements;
import dev.dbops.steps.Replacements.RollOut;
import dev.dbops.steps.RollingOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Plans a rolling restart of each component, one component after another. */
public final class RestartPlanner {
    private RestartPlanner() {}

    public static Plan plan(RestartRequest request, Cluster cluster) {
        if (!request.members().isEmpty()) {
            List<Component> owners = request.members().stream()
                    .map(member -> cluster.componentOf(member, request.target().components()))
                    .distinct()
                    .toList();
            return Plan.forEach(owners, component -> restart(component, request.members()));
        }
        List<Component> components = cluster.select(request.target().components());
        if (components.stream().allMatch(component -> component.replicas() == 0)) {
            throw new Refusal("there are no members to restart; use dbops start");
        }
        // A terminating PgBouncer pod cannot be paused, so PgBouncer restarts last, after the database's switchover.
        List<Component> ordered = new ArrayList<>(components);
        ordered.sort(Comparator.comparing(
                each -> SAFE_BY_DEFAULT.applies() && cluster.poolers().contains(each.name())));
        return Plan.forEach(ordered, RestartPlanner::restart);
    }

    /** Plans a restart of only the named members. The plan does not wait for other members that were already unhealthy. */
    private static Plan restart(Component component, List<String> named) {
        if (named.containsAll(component.memberNames())) {
            return restart(component);
        } else if (component.isReplaced(Workload.ReplacedBy.BY_DEPLOYMENT)) {
            throw new Refusal(component.title() + " replaces its own pods, under new names, so dbops cannot restart"
                    + " just one; leave out --member");
        }
        List<String> unhealthy = component.namesWhere(member -> !member.healthy() && !named.contains(member.name()));
        return RollingOrder.of(component, member -> named.contains(member.name()))
                .note(Replacements.unappliedRevision(component, member -> named.contains(member.name())))
                .then(new AwaitHealthy(component.name(), false, unhealthy));
    }

    /** Plans a restart of every member of the component, followed by a wait until it is healthy. */
    public static Plan restart(Component component) {
        Workload workload = component.workload();
        if (workload.replicas() == 0) {
            return Plan.of(new Skip(
                    Label.of("restart " + component.name(), "restart", component.name()), "it has no members"));
        }
        // An operator would restart the primary without a switchover, so dbops evicts the pods itself if it can switch
        // over.
        boolean canSwitchOver = component.hasRoles()
                && component.database().limitation(Limitation.NO_HANDOVER).isEmpty();
        if (workload.rollout() == Workload.ReplacedBy.BY_DBOPS
                || (workload.rollout() == Workload.ReplacedBy.BY_OPERATOR && canSwitchOver)) {
            return RollingOrder.of(component, member -> true)
                    .note(Replacements.unappliedRevision(component))
                    .then(new AwaitHealthy(component.name(), false));
        }
        workload.requireWritable();
        return Plan.of(new RollOut(component.name(), workload.rollout(), workload.restartMark(), component.pods()))
                .then(Replacements.byController(component));
    }
}
