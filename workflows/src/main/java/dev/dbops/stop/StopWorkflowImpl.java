package dev.dbops.stop;

import dev.dbops.operation.Operation;
import dev.dbops.operation.OperationStatus;

/** The shared lifecycle, with the plan for a stop. */
public final class StopWorkflowImpl extends Operation implements StopWorkflow {
    @Override
    public OperationStatus run(StopRequest request) {
        return carryOut(request, (cluster, run) -> StopPlanner.plan(request, cluster));
    }
}
