package dev.dbops.expand;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Workload;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.plan.Plan;
import java.util.List;

public final class ExpandWorkflowImpl extends Operation implements ExpandWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            ExpandRequest.class,
            ExpandWorkflowImpl.class,
            Availability.Need.RUNNING_OR_UPDATING,
            true,
            FinishedOperation.none("a volume cannot shrink"));

    @Override
    public OperationStatus run(ExpandRequest request) {
        return carryOut(DEFINITION, request, (cluster, context) -> {
            List<Component> components = cluster.selectOrOnlyDatabase(
                    request.target().components(),
                    component -> component.has(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER));
            return Plan.forEach(components, component -> {
                var pvcs = context.activities(VolumeActivities.class).readClaims(context.scope(component.name()));
                return ExpandPlanner.plan(request, component, pvcs);
            });
        });
    }
}
