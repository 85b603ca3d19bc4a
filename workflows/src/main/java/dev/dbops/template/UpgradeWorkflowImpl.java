package dev.dbops.template;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.Descriptor;
import dev.dbops.definition.Operation;
import dev.dbops.operation.OperationStatus;

/** The shared lifecycle, with the plan for an upgrade. */
public final class UpgradeWorkflowImpl extends Operation implements UpgradeWorkflow {
    public static final Descriptor DESCRIPTOR = new Descriptor(
            UpgradeRequest.class, UpgradeWorkflowImpl.class, Availability.Need.RUNNING, true, TemplatePlanner::inverse);

    @Override
    public OperationStatus run(UpgradeRequest request) {
        return carryOut(
                DESCRIPTOR,
                request,
                (cluster, run) -> OperatorChecks.passed(TemplatePlanner.plan(request, cluster), cluster, run));
    }
}
