package dev.dbops.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.Step.Skip;
import dev.dbops.plan.StepContext;
import dev.dbops.rollout.RolloutPlanner.NewRevision;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.RestartMembers;
import dev.dbops.steps.RollingOrder;
import io.temporal.failure.ActivityFailure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Plans the restart of the outdated members of each OnDelete StatefulSet, in rolling order. */
final class RolloutPlanner {
    private RolloutPlanner() {}

    /** Returns the components to roll out: the named ones (refusing if any is not an OnDelete StatefulSet), or else all that are eligible. */
    static List<Component> select(RolloutRequest request, Cluster cluster) {
        List<Component> asked = cluster.select(request.target().components());
        List<Component> fit = asked.stream()
                .filter(component -> obstacle(component).isEmpty())
                .toList();
        if (fit.isEmpty()
                || (fit.size() < asked.size() && !request.target().components().isEmpty())) {
            throw new Refusal(asked.stream()
                    .flatMap(component -> obstacle(component).map(Obstacle::reason).stream())
                    .collect(joining(". Also ")));
        }
        // An automatic rollout names one StatefulSet, but the same deploy may have changed its replicas, which go
        // first.
        Stream<Component> followers = fit.stream()
                .filter(primary -> request.revision() != null)
                .flatMap(primary -> cluster.followersOf(primary).stream())
                .filter(replicas -> obstacle(replicas).isEmpty() && replicas.anyMember(Member::outdated));
        return Stream.concat(followers, fit.stream()).distinct().toList();
    }

    /** Returns a note for each component that has outdated pods but is skipped, because its own controller replaces them. */
    static List<Label> leftOut(RolloutRequest request, Cluster cluster) {
        return cluster.select(request.target().components()).stream()
                .filter(component -> component.anyMember(Member::outdated))
                .flatMap(component -> obstacle(component).stream()
                        .map(why -> Label.of(component.name() + " is left out: " + why, "left-out", component.name())))
                .toList();
    }

    static String revision(RolloutRequest request, Component component) {
        String present = requireNonNull(component.workload().revision()).name();
        List<String> named = request.target().components();
        if (request.revision() != null
                && (named.isEmpty() || named.contains(component.name()))
                && !request.revision().equals(present)) {
            throw new Refusal(component.title() + " has moved from revision " + request.revision() + " to " + present
                    + ", which needs a rollout of its own; run dbops rollout again for the new revision");
        }
        return present;
    }

    /** Plans one component's rollout. {@code forRepair} is a second snapshot of the component, in which pods that never started up count as down. */
    static Plan plan(Component component, Component forRepair, NewRevision revision) {
        List<String> leaving = component.leaving(component.replicas());
        Predicate<Member> outdated = member -> member.outdated() && !leaving.contains(member.name());
        List<PodId> stuck =
                stuck(component, forRepair).filter(outdated).map(Member::pod).toList();
        Predicate<Member> due = outdated.and(member -> !stuck.contains(member.pod()));
        Plan replacements = RollingOrder.of(component, due, restart -> new RestartOnRevision(restart, revision, false));
        if (stuck.isEmpty() && replacements.steps().isEmpty()) {
            return Plan.of(
                    new Skip(revision.label(), "no member is outdated", revision.condition()),
                    new AwaitHealthy(component.name(), true));
        }
        Plan plan = Plan.of(revision).noteEach(revision.differences(), "difference", revision.name());
        if (!stuck.isEmpty()) {
            plan = plan.then(new RestartOnRevision(new RestartMembers(component.name(), stuck, false), revision, true));
        }
        return plan.then(replacements).then(new AwaitHealthy(component.name(), true));
    }

    /** Returns the members that a bad revision left running but never Ready. With several members and none healthy, assumes a slow start instead. */
    private static Stream<Member> stuck(Component component, Component forRepair) {
        boolean evident = component.members().size() == 1 || component.anyMember(Member::healthy);
        return component.members().stream()
                .filter(member -> evident && member.health() != Health.DOWN)
                .filter(member ->
                        forRepair.anyMember(same -> same.pod().equals(member.pod()) && same.health() == Health.DOWN));
    }

    private static Optional<Obstacle> obstacle(Component component) {
        Workload workload = component.workload();
        if (workload.revision() == null) {
            return Obstacle.of(workload.title()
                    + " replaces its own pods when its template changes, so dbops rollout has nothing to do");
        } else if (workload.owner() != null) {
            return Obstacle.of(
                    workload.title() + " is owned by " + workload.owner() + ", which replaces its pods itself");
        } else if (!workload.revision().onDelete()) {
            return Obstacle.of(
                    workload.title() + " has the update strategy RollingUpdate, so its controller replaces the pods"
                            + " with no switchover; set spec.updateStrategy.type to OnDelete in its Helm values or manifest");
        }
        return Optional.empty();
    }

    /**
     * Records the StatefulSet revision that the following steps roll out. If a newer revision appears, the operation fails,
     * because every revision must be tried on a replica first.
     *
     * @param differences how this revision differs from the revisions that the members run
     */
    record NewRevision(String component, String name, List<String> differences) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of("roll out revision " + name, "revision", component, name);
        }

        Postcondition condition() {
            return new Postcondition.Revision(component, name);
        }

        @Override
        public Outcome run(StepContext context) {
            context.expect(condition());
            return Outcome.done("");
        }

        @Override
        public void undo(StepContext context) {
            Component now = context.observe().component(component);
            List<String> outdated = now.namesWhere(Member::outdated);
            if (!outdated.isEmpty()) {
                context.reportLeftover("the current template of " + now.title() + " has not reached "
                        + Names.list(outdated) + "; run dbops rollout again to replace the outdated pods");
            }
        }
    }

    /**
     * Restarts members onto the new revision. If a member does not come back, the error tells the user what to revert, because
     * dbops did not change the template and cannot roll it back.
     *
     * @param stuck whether the members never started up on their current revision
     */
    record RestartOnRevision(RestartMembers restart, NewRevision revision, boolean stuck)
            implements RestartMembers.Wrapper {
        @Override
        public Outcome run(StepContext context) {
            try {
                return restart.run(stuck ? context.repairing() : context);
            } catch (ActivityFailure failure) {
                if (Failures.isCancellation(failure) || LostPlace.caused(failure) || !hasFailedMember(context)) {
                    throw failure;
                }
                throw new PermanentFailure(
                        Failures.message(failure) + ". The rollout has halted. If revision " + revision.name()
                                + " is at fault, revert it in the source (" + String.join("; ", revision.differences())
                                + ") and deploy; the next rollout then repairs the member");
            }
        }

        private boolean hasFailedMember(StepContext context) {
            Cluster cluster = context.withOwnDeadline(Duration.ofMinutes(1)).observe();
            return cluster.component(revision.component())
                    .anyMember(member -> !member.outdated() && !member.replicating());
        }
    }
}
