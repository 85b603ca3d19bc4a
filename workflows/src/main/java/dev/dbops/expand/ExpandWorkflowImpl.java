package dev.dbops.expand;

import dev.dbops.cluster.Workload;
import dev.dbops.operation.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Plan;

/** The shared lifecycle, with the plan for an expansion. */
public final class ExpandWorkflowImpl extends Operation implements ExpandWorkflow {
    @Override
    public OperationStatus run(ExpandRequest request) {
        return carryOut(
                request,
                (cluster, run) -> Plan.forEach(
                        cluster.selectOrOnly(
                                request.target().components(),
                                component -> component.workload().has(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER)),
                        component -> ExpandPlanner.plan(
                                request,
                                component,
                                run.activities(VolumeActivities.class).readClaims(run.scope(component.name())))));
    }
}
