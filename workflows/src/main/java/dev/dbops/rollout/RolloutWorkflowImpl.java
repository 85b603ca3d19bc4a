package dev.dbops.rollout;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.plan.Plan;
import dev.dbops.plan.StepContext;
import dev.dbops.rollout.RolloutPlanner.NewRevision;
import java.util.List;

public final class RolloutWorkflowImpl extends Operation implements RolloutWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            RolloutRequest.class,
            RolloutWorkflowImpl.class,
            Availability.Need.RUNNING,
            true,
            FinishedOperation.none(
                    "a rollout only replaces pods; revert the change in your Helm values or manifests, deploy, and run dbops rollout again"));

    @Override
    public OperationStatus run(RolloutRequest request) {
        return carryOut(DEFINITION, request, (first, context) -> {
            Cluster cluster = awaitControllers(RolloutPlanner.select(request, first), first, context);
            return Plan.forEach(RolloutPlanner.select(request, cluster), component -> plan(request, component, context))
                    .note(RolloutPlanner.leftOut(request, cluster));
        });
    }

    /** Waits until the StatefulSet controller has observed each spec, because {@code dbops rollout} often runs right after a deploy. */
    private static Cluster awaitControllers(List<Component> components, Cluster cluster, StepContext context) {
        List<Component> unseen = components.stream()
                .filter(component -> component.workload().pending() != null)
                .toList();
        unseen.forEach(component ->
                context.activities(RevisionActivities.class).awaitRevision(context.scope(component.name())));
        return unseen.isEmpty() ? cluster : context.observe();
    }

    private static Plan plan(RolloutRequest request, Component component, StepContext context) {
        String revision = RolloutPlanner.revision(request, component);
        List<String> differences = component.anyMember(Member::outdated)
                ? context.activities(RevisionActivities.class)
                        .compareRevisions(context.scope(component.name()), revision)
                : List.of();
        Component forRepair = component.unhealthyNames().isEmpty()
                ? component
                : context.repairing().observe().component(component.name());
        return RolloutPlanner.plan(component, forRepair, new NewRevision(component.name(), revision, differences));
    }
}
