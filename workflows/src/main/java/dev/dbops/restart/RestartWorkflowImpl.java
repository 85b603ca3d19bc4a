package dev.dbops.restart;

import dev.dbops.operation.Operation;
import dev.dbops.operation.OperationStatus;

/** The shared lifecycle, with the plan for a restart. */
public final class RestartWorkflowImpl extends Operation implements RestartWorkflow {
    @Override
    public OperationStatus run(RestartRequest request) {
        return carryOut(request, (cluster, run) -> RestartPlanner.plan(request, cluster));
    }
}
