package dev.dbops.cluster;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The usual answers to one question, which each engine may answer otherwise: may these members go down now? */
public final class Disruption {
    private Disruption() {}

    /** Why not, if not. Whether one of them is the primary is the caller's concern. */
    public static Optional<String> obstacle(Component component, List<String> leaving) {
        List<Member> going = component.members().stream()
                .filter(member -> leaving.contains(member.name()))
                .toList();
        List<Member> staying = component.members().stream()
                .filter(member -> !leaving.contains(member.name()))
                .toList();
        Optional<String> uncertain = uncertainty(component);
        if (uncertain.isPresent() || going.stream().allMatch(member -> member.health() == Health.DOWN)) {
            return uncertain;
        }
        Optional<String> stranded = strands(component, leaving);
        if (going.stream().anyMatch(Member::healthy)) {
            return Member.firstProblem(staying).or(component::roleProblem).or(() -> stranded);
        }
        return Member.firstProblem(staying.stream()
                        .filter(member -> member.health() == Health.DOWN)
                        .toList())
                .or(() -> stranded);
    }

    /** The same where a majority must stay, so that even a lagging member may be needed. */
    public static Optional<String> obstacleInQuorum(Component component, List<String> leaving) {
        Map<Boolean, List<Member>> voters = component.members().stream()
                .filter(Member::replicating)
                .collect(Collectors.partitioningBy(member -> leaving.contains(member.name())));
        List<Member> going = requireNonNull(voters.get(true));
        boolean needed = !going.isEmpty()
                && going.stream().noneMatch(Member::healthy)
                && requireNonNull(voters.get(false)).size()
                        <= component.members().size() / 2;
        return obstacle(component, leaving)
                .or(() -> needed
                        ? Optional.of("without " + Names.list(leaving) + " there would be no quorum")
                        : Optional.empty());
    }

    /** A controller that works in order makes and removes no pod while an earlier one is not Ready. */
    public static Optional<String> strands(Component component, List<String> leaving) {
        return component.members().stream()
                .takeWhile(member -> !leaving.contains(member.name()))
                .filter(member -> !member.ready() && component.workload().has(Workload.Trait.STOPS_IN_ORDER))
                .map(member -> member.name() + " is not Ready, and until it is, "
                        + component.workload().title() + " does nothing about " + Names.list(leaving))
                .findFirst();
    }

    /** Why the database's own word is missing or contradicted, if it is. */
    public static Optional<String> uncertainty(Component component) {
        List<Member> silent = component.members().stream()
                .filter(member -> member.health() == Health.UNKNOWN)
                .toList();
        String wayOut = silent.isEmpty()
                ? ""
                : " (it is left alone while it may only be busy; if it has really hung, say so with: kubectl annotate pod "
                        + silent.get(0).name() + " dbops.dev/hung=true)";
        return Member.firstProblem(silent).map(problem -> problem + wayOut).or(component::doubt);
    }
}
