package dev.dbops.scale;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step.Skip;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.MovePrimary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Out: new members catch up. In: the primary first moves to a member that stays. */
public final class ScalePlanner {
    private ScalePlanner() {}

    public static Plan plan(Component component, int replicas, @Nullable String obstacle) {
        Workload workload = component.workload();
        AwaitHealthy verify = new AwaitHealthy(component.name(), false, component.unhealthyNames());
        if (replicas == workload.replicas()) {
            return Plan.of(
                    new Skip(
                            Label.of(
                                    "scale " + component.name() + " to " + replicas,
                                    "scale",
                                    component.name(),
                                    replicas),
                            "it has that size",
                            new Postcondition.Size(component.name(), replicas)),
                    verify);
        }
        requireScalable(component, replicas, obstacle);
        Plan plan = replicas < workload.replicas()
                ? beforeScalingIn(component, replicas, component.leaving(replicas))
                : Plan.EMPTY;
        return plan.then(counts(component, replicas)).then(verify);
    }

    static void requireScalable(Component component, int replicas, @Nullable String obstacle) {
        Workload workload = component.workload();
        workload.requireWritable();
        if (obstacle != null) {
            throw new Refusal("cannot scale " + component.name() + " to " + replicas + ": " + obstacle);
        }
        if (workload.replicas() == 0 && requireNonNullElse(workload.stoppedReplicas(), 0) > 0) {
            throw new Refusal(component.name() + " is stopped; use dbops start first");
        }
    }

    /** A database changes by one member at a time; a role-blind workload in one go. */
    static Plan counts(Component component, int replicas) {
        int from = component.workload().replicas();
        if (!component.hasRoles()) {
            return Plan.of(new SetReplicas(component.name(), from, replicas, component.unhealthyNames()));
        }
        Plan plan = Plan.EMPTY;
        for (int direction = Integer.signum(replicas - from); from != replicas; from += direction) {
            plan = plan.then(new SetReplicas(component.name(), from, from + direction, component.unhealthyNames()));
        }
        return component.database().topology() == Topology.QUORUM
                        && replicas < component.workload().replicas()
                ? plan.pointOfNoReturn(
                        plan.steps().get(0), component.name(), "A member that has left the quorum is not brought back")
                : plan;
    }

    static Plan movePrimaryOff(Component component, int replicas, List<String> leaving) {
        if (replicas == 0
                || component
                        .primary()
                        .filter(primary -> leaving.contains(primary.name()))
                        .isEmpty()) {
            return Plan.EMPTY;
        }
        component.requireHandover();
        return Plan.of(MovePrimary.awayFrom(component.name(), leaving));
    }

    static Plan beforeScalingIn(Component component, int replicas, List<String> leaving) {
        Workload workload = component.workload();
        if (component.hasRoles() && replicas == 0) {
            throw new Refusal("scaling " + component.name() + " to 0 would leave no primary; use dbops stop");
        }
        if (component.hasRoles() && workload.rollout() == Workload.ReplacedBy.BY_DEPLOYMENT) {
            throw new Refusal(workload.title() + " chooses which pods to remove, and might choose the primary");
        }
        if (!SAFE_BY_DEFAULT.applies() && workload.has(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED)) {
            throw new Refusal(workload.title() + " deletes its volume claims when scaled down, so the data of "
                    + Names.list(leaving)
                    + " would be lost; set persistentVolumeClaimRetentionPolicy.whenScaled to Retain first");
        }
        Plan plan = movePrimaryOff(component, replicas, leaving);
        if (component.database().topology() == Topology.ROLE_BLIND) {
            plan = plan.note(
                    component.name() + " has no engine or profile, so the removal is role-blind",
                    "blind-removal",
                    component.name());
        }
        boolean deleted =
                workload.has(Workload.Trait.RETIRES_CLAIMS) || workload.has(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED);
        String claims = "the volume claims of " + Names.list(leaving)
                + (deleted
                        ? " are deleted, with the data in them"
                        : " are left behind, and a later scale out would reuse them");
        return workload.has(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER)
                ? plan.note(claims, "claims", component.name(), deleted)
                : plan;
    }
}
