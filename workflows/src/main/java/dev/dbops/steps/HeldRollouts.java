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
import dev.dbops.steps.Replacements.ReleaseRollout;
import dev.dbops.steps.Replacements.RestoreTemplate;
import java.util.List;

/**
 * Repairs a resize or upgrade whose workflow was terminated while it had the controller's rollout suspended. Simply resuming the
 * rollout would let the controller replace the remaining pods in its own order. So the change is first rolled back, or is finished
 * if it can no longer be rolled back.
 */
public record HeldRollouts(OperationRequest request) {

    public List<Label> due(Cluster cluster) {
        String text = "an unfinished change to %s will be repaired first, which may restart members";
        return held(cluster).stream()
                .map(component -> Label.of(text.formatted(component.title()), "repair", component.name()))
                .toList();
    }

    /** Repairs each unfinished resize or upgrade. A failure is only a warning, since the operation that the user asked for may fix the cluster. */
    public void repair(Cluster cluster, StepContext context) {
        for (Component component : held(cluster)) {
            TemplateValue fallback = requireNonNull(component.workload().heldRollout());
            try {
                if (component.problemExcusing(List.of()).isEmpty() && !component.anyMember(Member::outdated)) {
                    context.runSteps(Plan.of(new ReleaseRollout(component.name())));
                } else {
                    TemplateValue current =
                            fallback.readFrom(component.workload().template());
                    RestoreTemplate.rollBack(context, component.name(), current, fallback, List.of());
                }
            } catch (RuntimeException failure) {
                if (Failures.isCancellation(failure) || (SAFE_BY_DEFAULT.applies() && LostPlace.caused(failure))) {
                    throw failure;
                }
                context.warn("could not repair the unfinished change to " + component.title() + ": "
                        + Failures.message(failure));
            }
        }
    }

    private List<Component> held(Cluster cluster) {
        return cluster.components().stream()
                .filter(component -> component.workload().heldRollout() != null && !supersedes(component, cluster))
                .toList();
    }

    /** Returns whether the request is a new upgrade of a component whose last upgrade was left unfinished. The old one then needs no repair. */
    private boolean supersedes(Component component, Cluster cluster) {
        List<String> named = request.target().components();
        return request.type() == OperationType.UPGRADE
                && !(component.workload().heldRollout() instanceof TemplateValue.Sizing)
                && (named.contains(component.name()) || cluster.components().size() == 1)
                && REFUSES_HARM.applies();
    }
}
