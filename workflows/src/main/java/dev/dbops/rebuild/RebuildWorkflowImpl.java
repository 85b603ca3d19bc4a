package dev.dbops.rebuild;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Component;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;

/** Runs a rebuild's plan in the shared operation lifecycle. */
public final class RebuildWorkflowImpl extends Operation implements RebuildWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            RebuildRequest.class,
            RebuildWorkflowImpl.class,
            Availability.Need.RUNNING_OR_UPDATING, // KubeBlocks calls a cluster with a broken member Updating
            true,
            FinishedOperation.none("the data that it discarded is gone"));

    @Override
    public OperationStatus run(RebuildRequest request) {
        return carryOut(DEFINITION, request, (cluster, context) -> {
            Component component =
                    cluster.componentOf(request.member(), request.target().components());
            RebuildPlanner.requireRebuildable(component, request.member());
            String means = context.activities(RebuildActivities.class)
                    .requireMeans(context.scope(component.name()), request.member());
            return RebuildPlanner.plan(component, request.member(), means);
        });
    }
}
