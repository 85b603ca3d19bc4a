package dev.dbops.cluster;

import java.util.List;
import java.util.Optional;

/** The default rules for whether members may go down now. An engine may apply its own instead. */
public final class Disruption {
    private Disruption() {}

    /** What must change before these members may go down. The caller checks whether one of them is the primary. */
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
    /** Like {@link #whyNotDown}, for a database that needs a majority, so that even a lagging member may be needed. */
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

    /** With OrderedReady pod management, the controller creates and deletes no pod while an earlier one is not Ready. */
    public static Optional<Pending> blockedByOrder(Component component, List<String> leaving) {
        return component.members().stream()
                .takeWhile(member -> !leaving.contains(member.name()))
                .filter(member -> !member.ready() && component.has(Workload.Trait.STOPS_IN_ORDER))
                .map(member -> new Pending(member.name() + " is not Ready, and until it is, " + component.title()
                        + " will not replace or remove " + Names.list(leaving)))
                .findFirst();
    }
    /** A member that does not respond, or roles that cannot be trusted. */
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
