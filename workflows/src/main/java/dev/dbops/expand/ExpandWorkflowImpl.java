package dev.dbops.expand;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Workload;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.plan.Plan;

/** The shared lifecycle, with the plan for an expansion. */
public final class ExpandWorkflowImpl extends Operation implements ExpandWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            ExpandRequest.class,
            ExpandWorkflowImpl.class,
            Availability.Need.RUNNING_OR_UPDATING,
            true,
            FinishedOperation.none("a volume cannot shrink"));

    @Override
    public OperationStatus run(ExpandRequest request) {
        return carryOut(
                DEFINITION,
                request,
                (cluster, context) -> Plan.forEach(
                        cluster.selectOrOnly(
                                request.target().components(),
                                component -> component.workload().has(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER)),
                        component -> ExpandPlanner.plan(
                                request,
                                component,
                                context.activities(VolumeActivities.class)
                                        .readClaims(context.scope(component.name())))));
    }
}
