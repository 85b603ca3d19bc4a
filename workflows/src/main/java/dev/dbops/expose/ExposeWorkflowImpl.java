package dev.dbops.expose;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Component;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.plan.Plan;
import dev.dbops.undo.Change;
import java.util.List;

public final class ExposeWorkflowImpl extends Operation implements ExposeWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            ExposeRequest.class,
            ExposeWorkflowImpl.class,
            // Expose is allowed in the same states as stop, so that a public address can be removed from a stopped
            // cluster too.
            Availability.Need.STOPPABLE,
            true,
            undo -> undo.of(
                    Change.Services.class,
                    done -> new ExposeRequest(done.target(), done.options(), List.of(), List.of(), false)));

    @Override
    public OperationStatus run(ExposeRequest request) {
        return carryOut(DEFINITION, request, (cluster, context) -> {
            List<Component> components = cluster.selectOrOnly(request.target().components(), Component::hasRoles);
            return Plan.forEach(components, component -> {
                var undone = ExposePlanner.undone(request, component.name());
                var draft = context.activities(ServiceActivities.class)
                        .draftServices(context.scope(component.name()), request.services(), undone);
                return ExposePlanner.plan(request, component, draft);
            });
        });
    }
}
