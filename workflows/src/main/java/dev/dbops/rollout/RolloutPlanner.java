package dev.dbops.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step.Skip;
import dev.dbops.steps.AwaitHealthy;
import dev.dbops.steps.RestartMembers;
import dev.dbops.steps.RollingOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The outdated members of each StatefulSet that leaves them to others, in the rolling order. */
final class RolloutPlanner {
    private RolloutPlanner() {}

    /** The named components, which must all be fit for it, or else those that are. */
    static List<Component> select(RolloutRequest request, Cluster cluster) {
        List<Component> asked = cluster.select(request.target().components());
        List<Component> fit = asked.stream()
                .filter(component -> obstacle(component).isEmpty())
                .toList();
        if (fit.isEmpty()
                || (fit.size() < asked.size() && !request.target().components().isEmpty())) {
            throw new Refusal(asked.stream()
                    .flatMap(component -> obstacle(component).stream())
                    .collect(joining(". Also ")));
        }
        return fit;
    }

    /** The components that have outdated members, and that their own controllers see to. */
    static List<Label> leftOut(RolloutRequest request, Cluster cluster) {
        return cluster.select(request.target().components()).stream()
                .filter(component -> component.members().stream().anyMatch(Member::outdated))
                .flatMap(component -> obstacle(component).stream()
                        .map(why -> Label.of(component.name() + " is left out: " + why, "left-out", component.name())))
                .toList();
    }

    static String revision(RolloutRequest request, Component component) {
        String present = requireNonNull(component.workload().revision()).name();
        if (request.revision() != null && !request.revision().equals(present)) {
            throw new Refusal(component.workload().title() + " has gone on from revision " + request.revision() + " to "
                    + present + ", which needs a rollout of its own");
        }
        return present;
    }

    /** @param forRepair the same component, where a pod that never came up counts as down */
    static Plan plan(Component component, Component forRepair, NewRevision revision) {
        List<String> leaving = component.leaving(component.workload().replicas());
        Predicate<Member> outdated = member -> member.outdated() && !leaving.contains(member.name());
        List<PodId> stuck =
                stuck(component, forRepair).filter(outdated).map(Member::pod).toList();
        Plan replacements = RollingOrder.of(component, outdated.and(member -> !stuck.contains(member.pod())));
        if (stuck.isEmpty() && replacements.steps().isEmpty()) {
            return Plan.of(
                    new Skip(revision.label(), "no member is outdated", revision.condition()),
                    new AwaitHealthy(component.name(), true));
        }
        Plan repair = stuck.isEmpty()
                ? Plan.EMPTY
                : Plan.of(new TakeUpRevision(new RestartMembers(component.name(), stuck, false), revision, true));
        return Plan.of(revision)
                .note(revision.notes())
                .then(repair)
                .then(Plan.forEach(
                        replacements.steps(),
                        step -> Plan.of(
                                step instanceof RestartMembers restart
                                        ? new TakeUpRevision(restart, revision, false)
                                        : step)))
                .note(replacements.notes())
                .then(new AwaitHealthy(component.name(), true));
    }

    /** What a bad revision leaves: running, but never Ready. Where no member is well, they may all just be slow to start. */
    private static Stream<Member> stuck(Component component, Component forRepair) {
        List<PodId> down = forRepair.members().stream()
                .filter(member -> member.health() == Health.DOWN)
                .map(Member::pod)
                .toList();
        boolean evident =
                component.members().size() == 1 || component.members().stream().anyMatch(Member::healthy);
        return component.members().stream()
                .filter(member -> evident && member.health() != Health.DOWN && down.contains(member.pod()));
    }

    private static Optional<String> obstacle(Component component) {
        Workload workload = component.workload();
        if (workload.revision() == null) {
            return Optional.of(workload.title() + " replaces its own pods when its template changes");
        } else if (workload.owner() != null) {
            return Optional.of(
                    workload.title() + " is owned by " + workload.owner() + ", which replaces its pods itself");
        } else if (!workload.revision().onDelete()) {
            return Optional.of(
                    workload.title() + " has the update strategy RollingUpdate, so its controller replaces the pods,"
                            + " blind to their roles; set spec.updateStrategy.type to OnDelete in its source");
        }
        return Optional.empty();
    }
}
