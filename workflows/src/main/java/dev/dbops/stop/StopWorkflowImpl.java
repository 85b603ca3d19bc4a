package dev.dbops.stop;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.undo.Change;

public final class StopWorkflowImpl extends Operation implements StopWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            StopRequest.class,
            StopWorkflowImpl.class,
            Availability.Need.STOPPABLE,
            true,
            undo -> undo.of(Change.Replicas.class, stop -> new StartRequest(stop.target(), stop.options(), null)));

    @Override
    public OperationStatus run(StopRequest request) {
        return carryOut(DEFINITION, request, (cluster, context) -> StopPlanner.plan(request, cluster));
    }
}
