package dev.dbops.reconfigure;

import static dev.dbops.temporal.VersionMarker.FIRST_MEMBER_LEADS;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Component;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.failure.Refusal;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Target;
import dev.dbops.plan.Plan;
import dev.dbops.steps.MovePrimary;
import dev.dbops.undo.Undoing;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Has each component's database validate the new settings, then plans reloads or restarts from the results. */
public final class ReconfigureWorkflowImpl extends Operation implements ReconfigureWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            ReconfigureRequest.class,
            ReconfigureWorkflowImpl.class,
            Availability.Need.RUNNING_OR_UPDATING,
            true,
            ReconfigureWorkflowImpl::restore);

    @Override
    public OperationStatus run(ReconfigureRequest request) {
        return carryOut(DEFINITION, request, (cluster, context) -> {
            List<Component> components = request.restore() == null
                    ? ReconfigurePlanner.components(request, cluster)
                    : cluster.select(context.activities(SettingsActivities.class)
                            .componentsSavedBy(cluster.ref(), request.restore()));
            Map<Component, Assessment> assessed = new LinkedHashMap<>();
            Map<Component, Plan> plans = new HashMap<>();
            for (Component component : components) {
                SettingsActivities.Requested requested = ReconfigurePlanner.requested(request, cluster, component);
                Assessment assessment = context.activities(SettingsActivities.class)
                        .assessSettings(context.scope(component.name()), component, requested);
                assessed.put(component, assessment);
                plans.put(component, plan(request, component, requested, assessment));
            }
            return Plan.forEach(
                    ReconfigurePlanner.inOrder(assessed, cluster), component -> requireNonNull(plans.get(component)));
        });
    }

    private static Plan plan(
            ReconfigureRequest request,
            Component component,
            SettingsActivities.Requested requested,
            Assessment assessment) {
        Plan plan = ReconfigurePlanner.plan(component, requested, assessment, request.policy());
        boolean allRestart =
                request.policy() == Policy.PARALLEL && !assessment.outstanding().isEmpty();
        return allRestart && SAFE_BY_DEFAULT.applies() && FIRST_MEMBER_LEADS.applies()
                ? MovePrimary.toFirstMember(component).then(plan)
                : plan;
    }

    /** Builds the request that undoes a reconfigure. Configuration files may hold secrets, so the request refers to their saved copies by operation id. */
    private static OperationRequest restore(FinishedOperation undo) {
        OperationStatus done = undo.done();
        if (!undo.components().isEmpty()) {
            throw new Refusal("a reconfigure is undone as a whole; leave out --component");
        }
        return ReconfigureRequest.restoring(
                Target.of(done.namespace(), done.cluster()),
                undo.options().withUndoes(new Undoing(done.id(), List.of())),
                done.id());
    }
}
