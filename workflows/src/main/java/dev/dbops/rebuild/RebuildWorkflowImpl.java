package dev.dbops.rebuild;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Component;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;

public final class RebuildWorkflowImpl extends Operation implements RebuildWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            RebuildRequest.class,
            RebuildWorkflowImpl.class,
            Availability.Need.RUNNING_OR_UPDATING, // KubeBlocks reports the phase Updating while a member is broken
            true,
            FinishedOperation.none("a rebuild permanently deletes the replica's old data"));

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
