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
 * Which member should become primary.
 *
 * @param wanted the required member, or null for the best one
 * @param avoided members that must not be primary. If neither is given, any member but the current primary will do.
 */
public record CandidateRule(@Nullable String wanted, List<String> avoided, long maxLag) {

    public boolean satisfiedBy(Member primary) {
        return wanted != null ? wanted.equals(primary.name()) : !avoided.isEmpty() && !avoided.contains(primary.name());
    }

    /** The least lagging of the replicas that could take over now; among equals, the lowest ordinal. */
    public Optional<Member> best(Component component) {
        return best(component, Set.of());
    }

    /** Prefers a replica that is not on a cordoned node, which would soon need another switchover. */
    public Optional<Member> best(Component component, Set<String> cordonedNodes) {
        Comparator<Member> byCordon =
                Comparator.comparing(each -> each.node() != null && cordonedNodes.contains(each.node()));
        return considered(component)
                .filter(member -> objection(member).isEmpty())
                .min(byCordon.thenComparingLong(
                        member -> member.lag() == null ? 0 : member.lag().rank()));
    }

    /** The candidates' nodes, or none if they are all on one node, so that a cordon makes no difference. */
    public Set<String> nodesInQuestion(Component component) {
        Set<String> nodes = considered(component)
                .flatMap(member -> Stream.ofNullable(member.node()))
                .collect(toSet());
        return nodes.size() > 1 ? nodes : Set.of();
    }

    /** Why no replica can take over. */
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
