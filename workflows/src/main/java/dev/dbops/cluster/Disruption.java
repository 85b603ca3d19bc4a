package dev.dbops.cluster;

import java.util.List;
import java.util.Optional;

/** The default rules for whether members can safely be taken down now. The driver for a specific database may use its own rules. */
public final class Disruption {
    private Disruption() {}

    /** Returns what to wait for before the members can be taken down, or empty if that is safe now. Does not check whether one is the primary. */
    public static Optional<Pending> whyNotDown(Component component, List<String> leaving) {
        List<Member> going = component.membersWhere(member -> leaving.contains(member.name()));
        List<Member> staying = component.membersWhere(member -> !going.contains(member));
        Optional<Pending> uncertain = uncertainty(component);
        if (uncertain.isPresent() || going.stream().allMatch(member -> member.health() == Health.DOWN)) {
            return uncertain;
        }
        Optional<String> problem = going.stream().anyMatch(Member::healthy)
                ? Member.firstProblem(staying).or(component::roleProblem)
                : Member.firstProblem(
                        component.membersWhere(each -> staying.contains(each) && each.health() == Health.DOWN));
        return problem.map(Pending::new).or(() -> blockedByOrder(component, leaving));
    }
    /** Returns a reason to wait as {@link #whyNotDown} does, and also if taking a lagging member down would cost the database its quorum. */
    public static Optional<Pending> whyNotDownInQuorum(Component component, List<String> leaving) {
        List<Member> voters = component.membersWhere(Member::replicating);
        List<Member> going = component.membersWhere(member -> member.replicating() && leaving.contains(member.name()));
        boolean needed = !going.isEmpty()
                && going.stream().noneMatch(Member::healthy)
                && voters.size() - going.size() <= component.members().size() / 2;
        Optional<Pending> pending = whyNotDown(component, leaving);
        return pending.isEmpty() && needed
                ? Pending.of("without " + Names.list(leaving) + " there would be no quorum")
                : pending;
    }

    /** Returns a reason to wait if an earlier pod is not Ready, because an OrderedReady StatefulSet then creates and deletes no later pod. */
    public static Optional<Pending> blockedByOrder(Component component, List<String> leaving) {
        return component.members().stream()
                .takeWhile(member -> !leaving.contains(member.name()))
                .filter(member -> !member.ready() && component.has(Workload.Trait.STOPS_IN_ORDER))
                .map(member -> new Pending(member.name() + " is not Ready, and until it is, " + component.title()
                        + " will not replace or remove " + Names.list(leaving)))
                .findFirst();
    }
    /** Returns a reason to wait if a member does not respond or the reported roles cannot be trusted, and otherwise empty. */
    public static Optional<Pending> uncertainty(Component component) {
        for (Member member : component.members()) {
            if (member.health() == Health.UNKNOWN) {
                return Pending.of(member.condition()
                        + " (it may only be busy, so dbops leaves it alone; if it has hung, run: kubectl annotate pod "
                        + member.name() + " dbops.dev/hung=true)");
            }
        }
        return component.doubt().map(Pending::new);
    }
}
