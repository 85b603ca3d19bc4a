package dev.dbops.rebuild;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Component;
import dev.dbops.definition.Descriptor;
import dev.dbops.definition.Operation;
import dev.dbops.definition.Reversal;
import dev.dbops.operation.OperationStatus;

/** The shared lifecycle, with the plan for a rebuild. */
public final class RebuildWorkflowImpl extends Operation implements RebuildWorkflow {
    public static final Descriptor DESCRIPTOR = new Descriptor(
            RebuildRequest.class,
            RebuildWorkflowImpl.class,
            Availability.Need.RUNNING_OR_UPDATING, // KubeBlocks calls a cluster with a broken member Updating
            true,
            Reversal.none("the data that it discarded is gone"));

    @Override
    public OperationStatus run(RebuildRequest request) {
        return carryOut(DESCRIPTOR, request, (cluster, run) -> {
            Component component =
                    cluster.componentOf(request.member(), request.target().components());
            RebuildPlanner.requireRebuildable(component, request.member());
            String means =
                    run.activities(RebuildActivities.class).requireMeans(run.scope(component.name()), request.member());
            return RebuildPlanner.plan(component, request.member(), means);
        });
    }
}
