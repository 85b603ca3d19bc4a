package dev.dbops.scale;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Scope;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.plan.Plan;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.WorkloadActivities;
import dev.dbops.undo.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

public final class ScaleWorkflowImpl extends Operation implements ScaleWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            ScaleRequest.class,
            ScaleWorkflowImpl.class,
            Availability.Need.RUNNING,
            true,
            undo -> undo.of(Change.Replicas.class, ScaleWorkflowImpl::inverse));

    @Override
    public OperationStatus run(ScaleRequest request) {
        return carryOut(DEFINITION, request, (cluster, context) -> {
            boolean named = !request.offline().isEmpty() || !request.online().isEmpty();
            return named ? byName(request, cluster, context) : byCount(request, cluster, context);
        });
    }

    private static Plan byCount(ScaleRequest request, Cluster cluster, StepContext context) {
        return Plan.forEach(cluster.selectOrOnly(request.target().components(), component -> false), component -> {
            int replicas = request.replicasFor(context.before(cluster).component(component.name()));
            return ScalePlanner.plan(component, replicas, checkSize(component, replicas, context));
        });
    }

    private static Plan byName(ScaleRequest request, Cluster cluster, StepContext context) {
        List<Component> chosen = cluster.selectOrOnly(
                request.target().components(),
                component -> request.offline().stream().anyMatch(component.memberNames()::contains));
        return Plan.forEach(chosen, component -> {
            Scope scope = context.scope(component.name());
            MemberNames roster = context.activities(NamedMemberActivities.class).readRoster(scope);
            return NamedScalePlanner.plan(
                    request, component, roster, replicas -> checkSize(component, replicas, context));
        });
    }

    /** Returns why the component cannot have this size, or null. Removing every member stops it, so that takes the right to stop. */
    private static @Nullable String checkSize(Component component, int replicas, StepContext context) {
        if (replicas == 0 && component.replicas() > 0) {
            context.requireRight(OperationType.STOP.verb());
        }
        return context.activities(WorkloadActivities.class).scalingObstacle(context.scope(component.name()), replicas);
    }

    private static ScaleRequest inverse(FinishedOperation.Changes<Change.Replicas> scale) {
        List<String> named = scale.former(Change.Replicas::members);
        if (named.isEmpty()) {
            return ScaleRequest.of(scale.target(), scale.options(), scale.former(Change.Replicas::from), null);
        }
        return scale.former(change -> change.to() > change.from())
                ? new ScaleRequest(scale.target(), scale.options(), null, null, named, List.of())
                : new ScaleRequest(scale.target(), scale.options(), null, null, List.of(), named);
    }
}
