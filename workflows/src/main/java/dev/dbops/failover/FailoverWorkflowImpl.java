package dev.dbops.failover;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.plan.Plan;
import dev.dbops.plan.StepContext;
import dev.dbops.queue.QueueActivities;
import java.util.List;

public final class FailoverWorkflowImpl extends Operation implements FailoverWorkflow {
    /** A failover does not wait for its turn. Its first step takes the front of the queue, after any approval. */
    public static final OperationDefinition DEFINITION = definition(false);

    private static final OperationDefinition REJOIN = definition(true);

    @Override
    public OperationStatus run(FailoverRequest request) {
        return request == null || request.rejoin().isEmpty()
                ? carryOut(DEFINITION, request, (cluster, context) -> planFailover(request, cluster, context))
                : carryOut(REJOIN, request, (cluster, context) -> planRejoin(request, cluster, context));
    }

    private static Plan planFailover(FailoverRequest request, Cluster cluster, StepContext context) {
        List<String> named = request.target().components();
        Component component =
                cluster.selectOrOnlyDatabase(named, Component::hasRoles).get(0);
        Outage found = context.activities(FailoverActivities.class).assess(context.cluster(), component.name());
        List<String> queue = context.read(QueueActivities.class, queues -> queues.readQueue(context.cluster()));
        return FailoverPlanner.plan(found.with(component.survey()), request.candidate(), queue);
    }

    private static Plan planRejoin(FailoverRequest request, Cluster cluster, StepContext context) {
        Component component =
                cluster.componentOf(request.rejoin().get(0), request.target().components());
        RejoinActivities.Fences fences = context.activities(RejoinActivities.class)
                .readFences(context.scope(component.name()), request.rejoin());
        return RejoinPlanner.plan(component, fences, request.rejoin());
    }

    private static OperationDefinition definition(boolean queued) {
        return new OperationDefinition(
                FailoverRequest.class,
                FailoverWorkflowImpl.class,
                Availability.Need.ANY,
                queued,
                FinishedOperation.none(
                        "the new primary has taken writes that the old one lacks; use dbops failover --rejoin, then dbops switchover"));
    }
}
