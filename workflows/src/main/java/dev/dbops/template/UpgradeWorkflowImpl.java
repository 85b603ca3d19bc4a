package dev.dbops.template;

import dev.dbops.operation.Operation;
import dev.dbops.operation.OperationStatus;

/** The shared lifecycle, with the plan for an upgrade. */
public final class UpgradeWorkflowImpl extends Operation implements UpgradeWorkflow {
    @Override
    public OperationStatus run(UpgradeRequest request) {
        return carryOut(request, (cluster, run) -> TemplatePlanner.plan(request, cluster));
    }
}
