package dev.dbops.template;

import dev.dbops.operation.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Plan;
import dev.dbops.operation.Step;
import dev.dbops.workload.WorkloadActivities;

/** The shared lifecycle, with the plan for an upgrade. */
public final class UpgradeWorkflowImpl extends Operation implements UpgradeWorkflow {
    @Override
    public OperationStatus run(UpgradeRequest request) {
        return carryOut(request, (cluster, run) -> {
            Plan plan = TemplatePlanner.plan(request, cluster);
            String version = request.serviceVersion();
            for (Step step : plan.steps()) {
                if (version != null && step instanceof ChangeTemplate change) {
                    run.activities(WorkloadActivities.class)
                            .requireServiceVersion(run.scope(change.component()), version);
                }
            }
            return plan;
        });
    }
}
