package dev.dbops.stop;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.undo.Change;

public final class StartWorkflowImpl extends Operation implements StartWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            StartRequest.class,
            StartWorkflowImpl.class,
            Availability.Need.STARTABLE,
            true,
            undo -> undo.of(Change.Replicas.class, start -> new StopRequest(start.target(), start.options())));

    @Override
    public OperationStatus run(StartRequest request) {
        return carryOut(DEFINITION, request, (cluster, context) -> StartPlanner.plan(request, cluster));
    }
}
