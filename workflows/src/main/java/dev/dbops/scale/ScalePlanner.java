package dev.dbops.scale;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.DataSafety;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.Step.Skip;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.MemberActivities;
import dev.dbops.steps.MovePrimary;
import dev.dbops.steps.WorkloadActivities;
import dev.dbops.undo.Change;
import io.temporal.failure.ActivityFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans scaling. Scaling out waits for the new members to catch up. Scaling in first switches over if the primary would be removed. */
public final class ScalePlanner {
    private ScalePlanner() {}

    public static Plan plan(Component component, int replicas, @Nullable String obstacle) {
        Workload workload = component.workload();
        AwaitHealthy verify = new AwaitHealthy(component.name(), false, component.unhealthyNames());
        if (replicas == workload.replicas()) {
            Label label =
                    Label.of("scale " + component.name() + " to " + replicas, "scale", component.name(), replicas);
            Postcondition size = new Postcondition.Size(component.name(), replicas);
            return Plan.of(new Skip(label, "it has that size", size), verify);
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

    /** Plans the replica count changes: one member at a time for a database with a primary, and a single change for any other workload. */
    static Plan counts(Component component, int replicas) {
        int from = component.replicas();
        if (!component.hasRoles()) {
            return Plan.of(new SetReplicas(component.name(), from, replicas, component.unhealthyNames()));
        }
        Plan plan = Plan.EMPTY;
        for (int direction = Integer.signum(replicas - from); from != replicas; from += direction) {
            plan = plan.then(new SetReplicas(component.name(), from, from + direction, component.unhealthyNames()));
        }
        return component.database().topology() == Topology.QUORUM && replicas < component.replicas()
                ? plan.pointOfNoReturn(
                        plan.steps().get(0), component.name(), "A member that has left the quorum is not brought back")
                : plan;
    }

    static Plan movePrimaryOff(Component component, int replicas, List<String> leaving) {
        if (replicas == 0 || component.primary().isEmpty() || DataSafety.primaryStays(component, leaving)) {
            return Plan.EMPTY;
        }
        component.requireHandover();
        return Plan.of(MovePrimary.awayFrom(component.name(), leaving));
    }

    static Plan beforeScalingIn(Component component, int replicas, List<String> leaving) {
        Workload workload = component.workload();
        // With fixed roles, no replica is promoted when all members go, and a workload of replicas may lose any of
        // them.
        boolean anyMayGo = component.hasFixedRoles()
                && (replicas == 0 || component.database().source() != null);
        if (component.hasRoles() && !anyMayGo && replicas == 0) {
            throw new Refusal("scaling " + component.name() + " to 0 would leave no primary; use dbops stop");
        }
        if (component.hasRoles() && !anyMayGo && workload.rollout() == Workload.ReplacedBy.BY_DEPLOYMENT) {
            throw new Refusal(workload.title()
                    + " chooses which pods to remove, and might choose the primary, so dbops will not scale it in");
        }
        if (!SAFE_BY_DEFAULT.applies() && workload.has(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED)) {
            throw new Refusal(workload.title() + " deletes its PVCs when scaled down, so the data of "
                    + Names.list(leaving)
                    + " would be lost; set persistentVolumeClaimRetentionPolicy.whenScaled to Retain first");
        }
        Plan plan = movePrimaryOff(component, replicas, leaving);
        if (component.database().topology() == Topology.ROLE_BLIND) {
            String note = component.name()
                    + " has no engine or profile (see the dbops.dev/engine and dbops.dev/profile annotations), so the removal is role-blind: a removed pod may be the primary";
            plan = plan.note(note, "blind-removal", component.name());
        }
        boolean deleted =
                workload.has(Workload.Trait.RETIRES_CLAIMS) || workload.has(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED);
        String fate =
                deleted ? "deleted, with the data in them" : "left behind, and a later scale out would reuse them";
        String claims = "the PVCs of " + Names.list(leaving) + " are " + fate;
        return workload.has(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER)
                ? plan.note(claims, "claims", component.name(), deleted)
                : plan;
    }

    /** Changes the replica count once, and waits for members to be added and catch up, or to be removed. */
    record SetReplicas(String component, int from, int to, List<String> excused) implements Step {
        @Override
        public Label label() {
            return Label.of("scale " + component + " from " + from + " to " + to, "scale", component, from, to);
        }

        @Override
        public Impact impact(Cluster cluster) {
            Component now = cluster.component(component);
            Impact impact = (to > from || (now.hasRoles() && (to > 0 || !now.hasFixedRoles()))
                            ? Impact.REPLICAS
                            : Impact.primaryOf(component))
                    .with(Disturbance.SpecChange.ofReplicas(component, to));
            // A Deployment may remove any of its pods when it scales in.
            List<String> going =
                    now.isReplaced(Workload.ReplacedBy.BY_DEPLOYMENT) ? now.memberNames() : now.leaving(to);
            return to > from ? impact : impact.with(new Disturbance.Removal(component, going, to));
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(WorkloadActivities.class).setReplicas(context.scope(component), from, to);
            return await(context, new Change.Replicas(component, from, to, List.of()), excused);
        }

        /** Waits, after the replica count has changed, until the removed members are gone or the new members have caught up. */
        static Outcome await(StepContext context, Change.Replicas change, List<String> excused, Postcondition... more) {
            String component = change.component();
            context.activities(WorkloadActivities.class)
                    .awaitReplicas(context.scopeUntilDeadline(component), change.to());
            context.recordChange(change);
            context.expect(new Postcondition.Size(component, change.to()));
            List.of(more).forEach(context::expect);
            if (change.to() < change.from()) {
                return Outcome.done("removed");
            }
            Scope firstCopy = context.scopeUntilDeadline(component);
            context.activities(MemberActivities.class).awaitHealthy(firstCopy, false, excused, firstCopy.limit());
            boolean unchecked =
                    context.lastSeen().component(component).database().unasked();
            return Outcome.done(unchecked ? "added and Ready" : "added and caught up");
        }

        @Override
        public void undo(StepContext context) {
            Component now = context.observe().component(component);
            int count = now.replicas();
            if (count != from && count != to) {
                context.reportLeftover(
                        component + " has " + count + " members, not the " + from
                                + " that it had before this step. Someone else changed the count, so dbops did not roll it back");
            } else if (to > from) {
                // Scale back even if the replica count never changed, since the database may already list the new
                // member.
                context.runSteps(ScalePlanner.movePrimaryOff(now, from, now.leaving(from))
                        .then(new SetReplicas(component, to, from, excused)));
                if (count == to
                        && now.has(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER)
                        && !now.has(Workload.Trait.RETIRES_CLAIMS)) {
                    context.reportLeftover("the PVCs of " + Names.list(now.leaving(from)) + " remain");
                }
            } else if (now.database().topology() == Topology.QUORUM && (count == to || finishRemoval(context))) {
                context.reportLeftover(
                        component + " stays at " + to
                                + " members: a member that was removed from the quorum may be unable to rejoin with its old data");
            } else if (count == to) {
                context.runSteps(Plan.of(new SetReplicas(component, to, from, excused)));
            }
        }

        /** Finishes a scale-in that was interrupted after the database dropped the member but before the replica count changed. Returns whether it did. */
        private boolean finishRemoval(StepContext context) {
            if (!SAFE_BY_DEFAULT.applies()
                    || !context.activities(WorkloadActivities.class).removalBegun(context.scope(component), to)) {
                return false;
            }
            try {
                context.runSteps(Plan.of(this));
                return true;
            } catch (ActivityFailure failure) {
                context.reportLeftover(
                        "the highest-numbered member of " + component + " has left the database, but its pod remains ("
                                + Failures.message(failure) + "); scale to " + to + " again to finish");
                return false;
            }
        }
    }
}
