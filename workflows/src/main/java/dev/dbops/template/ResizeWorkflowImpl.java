package dev.dbops.template;

import dev.dbops.operation.Operation;
import dev.dbops.operation.OperationStatus;

/** The shared lifecycle, with the plan for a resize. */
public final class ResizeWorkflowImpl extends Operation implements ResizeWorkflow {
    @Override
    public OperationStatus run(ResizeRequest request) {
        return carryOut(request, (cluster, run) -> TemplatePlanner.plan(request, cluster));
    }
}
