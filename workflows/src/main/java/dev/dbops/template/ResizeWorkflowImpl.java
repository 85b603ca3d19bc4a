package dev.dbops.template;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;

public final class ResizeWorkflowImpl extends Operation implements ResizeWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            ResizeRequest.class, ResizeWorkflowImpl.class, Availability.Need.RUNNING, true, TemplatePlanner::inverse);

    @Override
    public OperationStatus run(ResizeRequest request) {
        return carryOut(
                DEFINITION,
                request,
                (cluster, context) ->
                        TemplatePlanner.validate(TemplatePlanner.plan(request, cluster), cluster, context));
    }
}
