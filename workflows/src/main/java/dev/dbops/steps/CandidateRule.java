package dev.dbops.steps;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Quantities;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rule for choosing the new primary in a switchover.
 *
 * @param wanted the member that must become primary, or null to choose the best replica
 * @param avoided members that must not be primary. If this is empty and {@code wanted} is null, any replica will do.
 */
public record CandidateRule(@Nullable String wanted, List<String> avoided, long maxLag) {

    public boolean satisfiedBy(Member primary) {
        return wanted != null ? wanted.equals(primary.name()) : !avoided.isEmpty() && !avoided.contains(primary.name());
    }

    /** Returns the eligible replica with the least lag (the lowest ordinal in a tie), or empty if none can become primary now. */
    public Optional<Member> best(Component component) {
        return best(component, Set.of());
    }

    /** Returns the best replica to promote, preferring one that is not on a cordoned node, since that would soon force another switchover. */
    public Optional<Member> best(Component component, Set<String> cordonedNodes) {
        Comparator<Member> byCordon =
                Comparator.comparing(each -> each.node() != null && cordonedNodes.contains(each.node()));
        return considered(component)
                .filter(member -> objection(member).isEmpty())
                .min(byCordon.thenComparingLong(
                        member -> member.lag() == null ? 0 : member.lag().rank()));
    }

    /** Returns the candidates' nodes, to be checked for cordons. The set is empty if all candidates share a node, as a cordon then changes nothing. */
    public Set<String> nodesInQuestion(Component component) {
        Set<String> nodes = considered(component)
                .flatMap(member -> Stream.ofNullable(member.node()))
                .collect(toSet());
        return nodes.size() > 1 ? nodes : Set.of();
    }

    /** Returns a message that explains, for each candidate, why it cannot become primary. */
    public String objections(Component component) {
        String all = considered(component)
                .flatMap(member -> objection(member).stream())
                .collect(joining("; "));
        return all.isEmpty() ? "there is no replica to switch over to" : all;
    }

    private Stream<Member> considered(Component component) {
        return component.members().stream()
                .filter(member -> !member.leads() && !avoided.contains(member.name()))
                .filter(member -> wanted == null || wanted.equals(member.name()));
    }

    private Optional<String> objection(Member member) {
        if (!member.replicating()) {
            return Optional.of(member.condition());
        } else if (member.ineligible() != null) {
            return Optional.of(member.name() + " " + member.ineligible());
        } else if (member.lagBytes() != null && member.lagBytes() > maxLag) {
            return Optional.of(member.name() + " lags by " + Quantities.formatBytes(member.lagBytes())
                    + ", over the limit of " + Quantities.formatBytes(maxLag));
        }
        return member.lagBytes() == null && !member.healthy() ? Optional.of(member.condition()) : Optional.empty();
    }
}
