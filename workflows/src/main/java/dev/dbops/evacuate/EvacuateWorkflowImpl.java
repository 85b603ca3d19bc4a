package dev.dbops.evacuate;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;

public final class EvacuateWorkflowImpl extends Operation implements EvacuateWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            EvacuateRequest.class,
            EvacuateWorkflowImpl.class,
            Availability.Need.RUNNING,
            true,
            FinishedOperation.none(
                    "only the Kubernetes scheduler can put pods back on a node; uncordon the node, and use dbops switchover to move the primary"));

    @Override
    public OperationStatus run(EvacuateRequest request) {
        return carryOut(
                DEFINITION,
                request,
                (cluster, context) ->
                        EvacuatePlanner.plan(request, cluster, MembersOnNode.read(context, request.node())));
    }
}
