package dev.dbops.scale;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Failures;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.MemberActivities;
import dev.dbops.steps.WorkloadActivities;
import dev.dbops.undo.Change;
import io.temporal.failure.ActivityFailure;
import java.util.List;

/** One change of the count, and the wait for members to arrive and catch up, or to go. */
record SetReplicas(String component, int from, int to, List<String> excused) implements Step {
    @Override
    public Label label() {
        return Label.of("scale " + component + " from " + from + " to " + to, "scale", component, from, to);
    }

    @Override
    public Impact impact(Cluster cluster) {
        Component now = cluster.component(component);
        Impact impact = (to > from || now.hasRoles() ? Impact.REPLICAS : Impact.primaryOf(component))
                .with(Disturbance.SpecChange.ofReplicas(component, to));
        return to > from ? impact : impact.with(new Disturbance.Removal(component, mayLeave(now), to));
    }

    @Override
    public Outcome run(StepContext context) {
        context.activities(WorkloadActivities.class).setReplicas(context.scope(component), from, to);
        return await(context, new Change.Replicas(component, from, to, List.of()), excused);
    }

    /** Once the count is written: waits for the members to go, or to arrive and catch up. */
    static Outcome await(StepContext context, Change.Replicas change, List<String> excused, Postcondition... more) {
        String component = change.component();
        context.activities(WorkloadActivities.class).awaitReplicas(context.scopeUntilDeadline(component), change.to());
        context.recordChange(change);
        context.expect(new Postcondition.Size(component, change.to()));
        List.of(more).forEach(context::expect);
        if (change.to() < change.from()) {
            return Outcome.done("removed");
        }
        Scope firstCopy = context.scopeUntilDeadline(component);
        context.activities(MemberActivities.class).awaitHealthy(firstCopy, false, excused, firstCopy.limit());
        return Outcome.done(
                context.lastSeen().component(component).database().unasked()
                        ? "added and Ready"
                        : "added and caught up");
    }

    @Override
    public void undo(StepContext context) {
        Component now = context.observe().component(component);
        int count = now.workload().replicas();
        if (count != from && count != to) {
            context.reportLeftover(component + " has " + count + " members, not the " + from + " that it had");
        } else if (to > from) {
            // Also where the count never changed: the database may have been told to expect the member.
            context.runSteps(ScalePlanner.movePrimaryOff(now, from, now.leaving(from))
                    .then(new SetReplicas(component, to, from, excused)));
            if (count == to
                    && now.workload().has(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER)
                    && !now.workload().has(Workload.Trait.RETIRES_CLAIMS)) {
                context.reportLeftover("the volume claims of " + Names.list(now.leaving(from)) + " remain");
            }
        } else if (now.database().topology() == Topology.QUORUM && (count == to || finishRemoval(context))) {
            context.reportLeftover(component + " stays at " + to
                    + " members: one that has left a quorum may be unable to rejoin with its old data");
        } else if (count == to) {
            context.runSteps(Plan.of(new SetReplicas(component, to, from, excused)));
        }
    }

    /** The database is told first and the count changed second. Caught between the two, the only way is forward. */
    private boolean finishRemoval(StepContext context) {
        if (!SAFE_BY_DEFAULT.applies()
                || !context.activities(WorkloadActivities.class).removalBegun(context.scope(component), to)) {
            return false;
        }
        try {
            context.runSteps(Plan.of(this));
            return true;
        } catch (ActivityFailure failure) {
            context.reportLeftover("the last member of " + component + " has left the database, but its pod remains ("
                    + Failures.message(failure) + "); scale to " + to + " again to finish");
            return false;
        }
    }

    /** A Deployment may choose any of its pods. */
    private List<String> mayLeave(Component now) {
        return now.workload().rollout() == Workload.ReplacedBy.BY_DEPLOYMENT ? now.memberNames() : now.leaving(to);
    }
}
