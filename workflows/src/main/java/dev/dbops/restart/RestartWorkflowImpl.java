package dev.dbops.restart;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;

public final class RestartWorkflowImpl extends Operation implements RestartWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            RestartRequest.class,
            RestartWorkflowImpl.class,
            Availability.Need.RUNNING,
            true,
            FinishedOperation.none("a restart has no inverse"));

    @Override
    public OperationStatus run(RestartRequest request) {
        return carryOut(DEFINITION, request, (cluster, context) -> RestartPlanner.plan(request, cluster));
    }
}
