package dev.dbops.rebuild;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Topology;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.AwaitHealthy;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Optional;

/** Plans a replica rebuild (delete its data, copy it from the primary, wait until healthy), and checks that deleting the data is safe. */
public final class RebuildPlanner {
    private RebuildPlanner() {}

    /** Refuses an unsafe rebuild. The second quorum check is stricter, and is kept so that workflows started before dbops 0.3.0 replay unchanged. */
    static void requireRebuildable(Component component, String member) {
        Optional<Obstacle> obstacle = obstacle(component, member);
        if (obstacle.isEmpty() && !REFUSES_HARM.applies()) {
            obstacle = costsQuorum(component, component.member(member).orElseThrow());
        }
        if (obstacle.isPresent()) {
            throw new Refusal("cannot rebuild " + member + ": " + obstacle.get());
        }
    }

    /** Plans the rebuild of one member. {@code means} says how the database copies the data, such as "a full sync". */
    static Plan plan(Component component, String name, String means) {
        Member member = component.member(name).orElseThrow();
        List<String> others = component.namesWhere(other -> !other.equals(member));
        List<String> unhealthy = component.namesWhere(other -> !other.equals(member) && !other.healthy());
        Step discard = new DiscardData(component.name(), member.pod());
        Plan plan = Plan.of(
                        discard,
                        new AwaitCopy(component.name(), name, others, means),
                        new AwaitHealthy(component.name(), false, unhealthy))
                .pointOfNoReturn(discard, component.name(), "The old data of " + name + " cannot be put back");
        if (member.replicating()) {
            return plan;
        }
        String primary = component.upstream().orElseThrow().name();
        String note = name + " does not follow " + primary + ", so any write that only " + name + " holds is lost";
        return plan.note(note, "diverged", name);
    }
    /** Returns the reason that the member's data must not be deleted now, or empty if that is safe. This is checked again just before the deletion. */
    public static Optional<Obstacle> obstacle(Component component, String name) {
        Member member = component.member(name).orElse(Member.absent(name));
        if (!component.hasRoles()) {
            return Obstacle.of(
                    component.name()
                            + " has no primary that dbops knows of, and so nothing to copy from; see dbops describe for the members' roles");
        } else if (component.members().size() == 1 && component.database().source() == null) {
            return Obstacle.of("it is the only member, so its data is the only copy");
        } else if (member.leads()) {
            return Obstacle.of(
                    component.hasFixedRoles()
                            ? "it is the primary, and the deployment fixes the roles"
                            : "it is the primary; first make another member primary, with dbops switchover");
        } else if (member.uid() == null) {
            return Obstacle.of("it has no pod; see the Events of " + component.title());
        }
        Optional<String> problem = component.roleProblem();
        if (problem.isEmpty()) {
            Optional<Member> primary = component.upstream();
            problem = primary.isEmpty()
                    ? Optional.of(component.name() + " has no primary")
                    : primary.filter(found -> !found.replicating()).map(Member::condition);
        }
        if (problem.isPresent()) {
            return Obstacle.of(problem.get() + ", so " + name + " may hold the last good copy");
        }
        // If the member responds but is not part of replication, the quorum already works without its vote.
        boolean outside = member.role() == Role.UNKNOWN && member.health() == Health.AILING;
        Optional<Obstacle> noQuorum = outside ? Optional.empty() : costsQuorum(component, member);
        if (noQuorum.isPresent() || !member.cannotStart()) {
            return noQuorum;
        }
        // A member that cannot start needs a new pod, which the controller must be able to create.
        return Disruption.blockedByOrder(component, List.of(name))
                .map(why -> new Obstacle(why + "; fix that member first"));
    }

    /**
     * Returns a copy of the component in which the member to rebuild counts as down if it does not respond, which is common with
     * corrupt files. Other operations wait for an unresponsive member because it may be the primary, but {@link #obstacle} has
     * ruled that out.
     */
    public static Component givenUp(Component component, String name) {
        List<Member> members = component.members().stream()
                .map(member ->
                        member.name().equals(name) && member.health() == Health.UNKNOWN ? Member.absent(name) : member)
                .toList();
        return new Component(component.name(), component.workload(), component.database(), members, component.survey());
    }

    private static Optional<Obstacle> costsQuorum(Component component, Member member) {
        int others = component.membersWhere(Member::replicating).size() - (member.replicating() ? 1 : 0);
        int size = component.members().size();
        return component.database().topology() == Topology.QUORUM && others <= size / 2
                ? Obstacle.of("without it only " + others + " of " + size
                        + " members would be working, so there would be no quorum; repair the other members first")
                : Optional.empty();
    }

    /** The step that deletes a replica's data. Once begun it ignores cancellation, so that the replica is always left able to copy the data again. */
    record DiscardData(String component, PodId pod) implements Step {
        @Override
        public Label label() {
            return Label.of("discard the data of " + pod.name(), "discard", component, pod.name());
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.REPLICAS.with(new Disturbance.Discard(component, pod.name()));
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(RebuildActivities.class).awaitSafeToDiscard(context.scope(component), pod);
            CancellationScope.throwCanceled();
            context.uninterrupted(() -> discard(context.withOwnDeadline(
                    context.scope(component).memberTimeout().multipliedBy(2))));
            return Outcome.done("");
        }

        private void discard(StepContext context) {
            RebuildActivities rebuilds = context.activities(RebuildActivities.class);
            String remedy = "; if dbops describe does not show the member becoming healthy, rebuild it again";
            try {
                rebuilds.discardData(
                        context.scope(component), pod, Workflow.randomUUID().toString());
            } catch (ActivityFailure failure) {
                context.reportIrreversible("the data of " + pod.name() + " may have been discarded" + remedy);
                throw failure;
            }
            context.reportIrreversible("the data of " + pod.name() + " was discarded" + remedy);
            rebuilds.startAfresh(context.scope(component), pod);
        }
    }

    /** Waits for the replica to copy the data. A large database takes long to copy, so this step may use the operation's whole timeout. */
    record AwaitCopy(String component, String member, List<String> others, String means) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of("copy the data again, by " + means, "copy", component, member);
        }

        @Override
        public Outcome run(StepContext context) {
            String rebuilt = context.activities(RebuildActivities.class)
                    .awaitCopy(context.scopeUntilDeadline(component), member, others);
            return Outcome.done(rebuilt + (rebuilt.equals(member) ? "" : " takes the place of " + member + " and")
                    + " has caught up");
        }
    }
}
