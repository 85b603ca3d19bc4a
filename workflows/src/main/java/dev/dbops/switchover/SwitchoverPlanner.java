package dev.dbops.switchover;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.steps.CandidateRule;
import dev.dbops.steps.MovePrimary;
import java.util.List;
import java.util.Optional;

/** Plans one switchover for each component. */
public final class SwitchoverPlanner {
    private SwitchoverPlanner() {}

    /** Plans the switchovers. If no candidate is named, the new primary must differ from the primary in {@code before}, the operation's first snapshot. */
    public static Plan plan(SwitchoverRequest request, Cluster cluster, Cluster before) {
        for (String from : request.from()) {
            Component component =
                    componentOf(from, before.select(request.target().components()));
            String primary = component.primaryOr(from);
            if (!primary.equals(from)) {
                throw new Refusal(from + " is not the primary of " + component.name() + "; " + primary
                        + " is. The request allows a switchover only from " + from);
            }
        }
        return Plan.forEach(components(request, cluster), each -> plan(request, each, before.component(each.name())));
    }

    private static Plan plan(SwitchoverRequest request, Component component, Component before) {
        if (!component.hasRoles()) {
            Optional<String> why = component.database().limitation(Limitation.NO_HANDOVER);
            throw new Refusal(why.orElse(component.name() + " has no engine") + ", so its primary is unknown; annotate "
                    + component.title() + " with " + (why.isPresent() ? "" : "dbops.dev/engine or ")
                    + "dbops.dev/profile");
        }
        if (component.hasFixedRoles()) {
            throw new Refusal("cannot switch over, because "
                    + component.database().limitation(Limitation.NO_HANDOVER).orElseThrow());
        }
        component.requireHandover();
        if (component.members().size() > 1 && !component.anyMember(Member::leads) && REFUSES_HARM.applies()) {
            throw new Refusal(
                    component.name()
                            + " has no primary that answers, and a switchover needs one; see dbops describe, and if the primary is gone, use dbops failover");
        }
        List<String> named = request.candidates().stream()
                .filter(component.memberNames()::contains)
                .toList();
        if (named.size() > 1) {
            throw new Refusal("name one candidate for " + component.name() + ", not " + Names.list(named));
        }
        if (named.isEmpty() && component.members().size() < 2) {
            throw new Refusal(component.name() + " has no replica to switch over to; scale it out first");
        }
        named.forEach(candidate -> requireEligible(component, candidate));
        List<String> avoided =
                named.isEmpty() ? before.primary().map(Member::name).stream().toList() : List.of();
        long maxLag = requireNonNullElse(request.maxLag(), Member.CAUGHT_UP_BYTES);
        CandidateRule rule = new CandidateRule(named.isEmpty() ? null : named.get(0), avoided, maxLag);
        return Plan.of(new MovePrimary(component.name(), rule, true))
                .note(component.members().stream()
                        .filter(member -> !member.replicating())
                        .map(member -> Label.of(member.condition(), "unwell", member.name()))
                        .toList());
    }

    private static void requireEligible(Component component, String name) {
        Member candidate = component.member(name).orElseThrow();
        if (!candidate.leads() && (candidate.ineligible() != null || candidate.uid() == null)) {
            throw new Refusal(name + " " + requireNonNullElse(candidate.ineligible(), "has no pod") + "; "
                    + choices(List.of(component)));
        }
    }

    private static List<Component> components(SwitchoverRequest request, Cluster cluster) {
        List<String> named = request.target().components();
        if (request.candidates().isEmpty()) {
            return cluster.selectOrOnlyDatabase(named, Component::hasRoles);
        }
        List<Component> allowed = cluster.select(named);
        List<Component> ofCandidates = request.candidates().stream()
                .map(pod -> componentOf(pod, allowed))
                .distinct()
                .toList();
        return named.isEmpty() ? ofCandidates : allowed;
    }

    private static Component componentOf(String pod, List<Component> components) {
        return components.stream()
                .filter(component -> component.member(pod).isPresent())
                .findFirst()
                .orElseThrow(() -> new Refusal("there is no member " + pod + "; " + choices(components)));
    }

    private static String choices(List<Component> components) {
        return "valid candidates: "
                + Names.list(components.stream()
                        .filter(Component::hasRoles)
                        .flatMap(component -> component.members().stream())
                        .filter(member -> !member.leads() && member.uid() != null && member.ineligible() == null)
                        .map(Member::name)
                        .toList());
    }
}
