package dev.dbops.expose;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Component;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.plan.Plan;
import dev.dbops.undo.Change;
import java.util.List;

/** Runs the plan for a change of Services in the shared operation lifecycle. */
public final class ExposeWorkflowImpl extends Operation implements ExposeWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            ExposeRequest.class,
            ExposeWorkflowImpl.class,
            // Allowed wherever a stop is, since a public address must also be removable from a stopped cluster.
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
