package dev.dbops.steps;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.TemplateValue;
import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.StepContext;
import java.util.List;

/**
 * Repairs a resize or upgrade that was terminated. Just putting the update strategy back would let the controller roll
 * the rest of the pods in its own order, so an unfinished change is rolled back first, or finished if it is past its point of no return.
 */
public record HeldRollouts(OperationRequest request) {

    public List<Label> due(Cluster cluster) {
        return held(cluster).stream()
                .map(component -> Label.of(
                        "an unfinished change to " + component.workload().title()
                                + " will be repaired first, which may restart members",
                        "repair",
                        component.name()))
                .toList();
    }

    /** A repair that fails must not block the operation that may mend it. */
    public void repair(Cluster cluster, StepContext context) {
        for (Component component : held(cluster)) {
            try {
                repair(component, context);
            } catch (RuntimeException failure) {
                if (Failures.isCancellation(failure) || (SAFE_BY_DEFAULT.applies() && LostPlace.caused(failure))) {
                    throw failure;
                }
                context.warn("could not repair the unfinished change to "
                        + component.workload().title() + ": " + Failures.message(failure));
            }
        }
    }

    private static void repair(Component component, StepContext context) {
        TemplateValue fallback = requireNonNull(component.workload().heldRollout());
        if (component.problemExcusing(List.of()).isEmpty()
                && component.members().stream().noneMatch(Member::outdated)) {
            context.runSteps(Plan.of(new ReleaseRollout(component.name())));
        } else {
            RestoreTemplate.rollBack(
                    context,
                    component.name(),
                    fallback.readFrom(component.workload().template()),
                    fallback,
                    List.of());
        }
    }

    private List<Component> held(Cluster cluster) {
        return cluster.components().stream()
                .filter(component -> component.workload().heldRollout() != null && !supersedes(component, cluster))
                .toList();
    }

    /** An upgrade brings every member to an image of its own, so a repair of the last one would only cost time, and may be unable to work. */
    private boolean supersedes(Component component, Cluster cluster) {
        List<String> named = request.target().components();
        return request.type() == OperationType.UPGRADE
                && !(component.workload().heldRollout() instanceof TemplateValue.Sizing)
                && (named.contains(component.name()) || cluster.components().size() == 1)
                && REFUSES_HARM.applies();
    }
}
