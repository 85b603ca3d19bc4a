package dev.dbops.stop;

import dev.dbops.operation.Operation;
import dev.dbops.operation.OperationStatus;

/** The shared lifecycle, with the plan for a start. */
public final class StartWorkflowImpl extends Operation implements StartWorkflow {
    @Override
    public OperationStatus run(StartRequest request) {
        return carryOut(request, (cluster, run) -> StartPlanner.plan(request, cluster));
    }
}
