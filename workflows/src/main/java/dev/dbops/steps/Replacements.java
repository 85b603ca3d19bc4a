package dev.dbops.steps;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Workload;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import java.util.List;
import java.util.function.Predicate;

/** Plans that bring members to the present template, whoever replaces their pods. */
public final class Replacements {
    private Replacements() {}

    /** Replaces the due members. With {@code held}, it then gives the rollout back to the controller. */
    public static Plan of(Component component, Predicate<Member> due, boolean held) {
        if (component.workload().rollout() != Workload.ReplacedBy.BY_DBOPS) {
            return byController(component);
        }
        boolean noneSpared =
                component.members().stream().filter(Member::outdated).allMatch(due);
        Plan plan = RollingOrder.of(component, due).then(new AwaitHealthy(component.name(), noneSpared));
        return held ? plan.then(release(component)) : plan;
    }

    /** Waits for the controller to replace the pods. A Deployment that was told to end the old pod first gets its own strategy back. */
    public static Plan byController(Component component) {
        Plan plan = Plan.of(new AwaitHealthy(component.name(), true)).note(controllerOrder(component));
        return component.workload().has(Workload.Trait.EXCLUSIVE_VOLUME)
                ? plan.then(new ReleaseRollout(component.name()))
                : plan;
    }

    /** Gives a held rollout back to the controller. */
    public static Plan release(Component component) {
        Plan plan = Plan.of(new ReleaseRollout(component.name()));
        return component.workload().has(Workload.Trait.ROLLS_REPLICAS)
                ? plan.note(
                        "the operator replaces the replicas itself, one at a time and in its own order, and leaves the primary until dbops has switched over",
                        "rolls-replicas",
                        component.name())
                : plan;
    }

    public static List<Label> unappliedRevision(Component component) {
        return unappliedRevision(component, member -> true);
    }

    public static List<Label> unappliedRevision(Component component, Predicate<Member> due) {
        List<String> outdated = component.members().stream()
                .filter(due)
                .filter(member ->
                        member.outdated() && !component.workload().pinned().contains(member.name()))
                .map(Member::name)
                .toList();
        String text = component.workload().title() + " has an unapplied template revision, which will come in with "
                + Names.list(outdated);
        return outdated.isEmpty() ? List.of() : List.of(Label.of(text, "unapplied-revision", outdated));
    }

    /** What the user should know where the controller, and not dbops, replaces the pods. If it takes all at once, that is a hazard. */
    public static List<Label> controllerOrder(Component component) {
        Workload workload = component.workload();
        String text = workload.title() + " replaces the pods in its own order"
                + (workload.rollout() == Workload.ReplacedBy.BY_DEPLOYMENT
                        ? ", which is role-blind"
                        : ", and dbops makes no switchover first");
        return workload.has(Workload.Trait.RECREATES)
                ? List.of()
                : List.of(Label.of(text, "controller-order", component.name()));
    }
}
