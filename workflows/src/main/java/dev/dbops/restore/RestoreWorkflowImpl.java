package dev.dbops.restore;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;

/** Only reads the source, so it joins no queue, and runs whatever state the source is in. */
public final class RestoreWorkflowImpl extends Operation implements RestoreWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            RestoreRequest.class,
            RestoreWorkflowImpl.class,
            Availability.Need.ANY,
            false,
            FinishedOperation.none("dbops never deletes a restored cluster; delete it with kubectl"));

    @Override
    public OperationStatus run(RestoreRequest request) {
        return carryOut(DEFINITION, request, (cluster, context) -> RestorePlanner.restore(request, context));
    }
}
