package dev.dbops.rebuild;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Topology;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.steps.AwaitHealthy;
import java.util.List;
import java.util.Optional;

/** Discard, copy, see it healthy; and the rule of whose data may be discarded at all. */
public final class RebuildPlanner {
    private RebuildPlanner() {}

    /** Before 0.3.0, a member that had left replication still counted towards the quorum. */
    static void requireRebuildable(Component component, String member) {
        obstacle(component, member)
                .or(() -> REFUSES_HARM.applies()
                        ? Optional.empty()
                        : costsQuorum(component, component.member(member).orElseThrow()))
                .ifPresent(why -> {
                    throw new Refusal("cannot rebuild " + member + ": " + why);
                });
    }

    /** @param means how the database makes the copy, such as "a full sync" */
    static Plan plan(Component component, String name, String means) {
        Member member = component.member(name).orElseThrow();
        List<String> others = component.memberNames().stream()
                .filter(other -> !other.equals(name))
                .toList();
        List<String> unwell =
                component.unhealthyNames().stream().filter(others::contains).toList();
        Step discard = new DiscardData(component.name(), member.pod());
        Plan plan = Plan.of(
                        discard,
                        new AwaitCopy(component.name(), name, others, means),
                        new AwaitHealthy(component.name(), false, unwell))
                .pointOfNoReturn(discard, component.name(), "The old data of " + name + " cannot be put back");
        return member.replicating()
                ? plan
                : plan.note(
                        name + " does not follow "
                                + component.primary().orElseThrow().name() + ", so any write that only " + name
                                + " holds is lost",
                        "diverged",
                        name);
    }

    /** Why this member's data must not be discarded as things stand. It is asked again just before that is done. */
    public static Optional<String> obstacle(Component component, String name) {
        Member member = component.member(name).orElse(Member.absent(name));
        if (!component.hasRoles()) {
            return Optional.of(component.name() + " has no primary that dbops knows of, and so nothing to copy from");
        } else if (component.members().size() == 1) {
            return Optional.of("it is the only member, so its data is the only copy");
        } else if (member.leads()) {
            return Optional.of("it is the primary; move that first, with dbops switchover");
        } else if (member.uid() == null) {
            return Optional.of(
                    "it has no pod; see the Events of " + component.workload().title());
        }
        return component
                .roleProblem()
                .or(() -> component
                        .primary()
                        .filter(primary -> !primary.replicating())
                        .map(Member::condition))
                .map(problem -> problem + ", so " + name + " may hold the last good copy")
                .or(() -> isOutside(member) ? Optional.empty() : costsQuorum(component, member))
                .or(() -> stranded(component, member));
    }

    /**
     * The component with this member counted as down if it is silent, as one with ruined files often is. Silence stops other
     * operations because the member may be the primary, which {@link #obstacle} has ruled out.
     */
    public static Component givenUp(Component component, String name) {
        List<Member> members = component.members().stream()
                .map(member ->
                        member.name().equals(name) && member.health() == Health.UNKNOWN ? Member.absent(name) : member)
                .toList();
        return new Component(component.name(), component.workload(), component.database(), members, component.survey());
    }

    /** It answers, and says that it has no part in replication, so the primary does without its vote already. */
    private static boolean isOutside(Member member) {
        return member.role() == Role.UNKNOWN && member.health() == Health.AILING;
    }

    private static Optional<String> costsQuorum(Component component, Member member) {
        long others = component.members().stream()
                .filter(other -> other.replicating() && !other.equals(member))
                .count();
        int size = component.members().size();
        return component.database().topology() == Topology.QUORUM && others <= size / 2
                ? Optional.of("without it only " + others + " of " + size + " members would serve, which is no quorum")
                : Optional.empty();
    }

    /** One that cannot start needs a new pod. */
    private static Optional<String> stranded(Component component, Member member) {
        return member.cannotStart()
                ? Disruption.strands(component, List.of(member.name())).map(why -> why + "; mend that member first")
                : Optional.empty();
    }
}
