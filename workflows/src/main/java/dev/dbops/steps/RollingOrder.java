package dev.dbops.steps;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Plans the order in which members are restarted. */
public final class RollingOrder {
    private RollingOrder() {}

    /**
     * Plans a rolling restart. Members that are already down restart first and together, since one may be unable to start without
     * another. The rest restart one at a time: unhealthy before healthy, highest ordinal first. Within each of those two groups
     * the primary is last, after a switchover unless the roles are fixed.
     */
    public static Plan of(Component component, Predicate<Member> due) {
        List<Member> members = new ArrayList<>(component.membersWhere(due));
        members.sort(Comparator.comparing(Member::healthy)
                .thenComparing(Member::leads)
                .thenComparing(member -> rank(component, member)));
        List<PodId> down = members.stream()
                .filter(member -> member.health() == Health.DOWN)
                .map(Member::pod)
                .toList();
        Plan plan = down.isEmpty() ? Plan.EMPTY : Plan.of(new RestartMembers(component.name(), down, false));
        for (Member member : members) {
            if (member.health() == Health.DOWN) {
                continue;
            }
            if (member.leads() && component.members().size() > 1 && !component.hasFixedRoles()) {
                component.requireHandover();
                plan = plan.then(MovePrimary.awayFrom(component.name(), List.of(member.name())));
            }
            plan = plan.then(new RestartMembers(component.name(), List.of(member.pod()), false));
        }
        return members.isEmpty() ? plan : plan.note(exceptions(component)).note(pacing(component.workload()));
    }

    /** Plans a rolling restart in which {@code wrapper} wraps each restart step, for example to add checks. */
    public static Plan of(Component component, Predicate<Member> due, Function<RestartMembers, Step> wrapper) {
        Plan plan = of(component, due);
        List<Step> steps = new ArrayList<>(plan.steps());
        steps.replaceAll(step -> step instanceof RestartMembers restart ? wrapper.apply(restart) : step);
        return new Plan(steps, plan.notes(), List.of());
    }

    /** Plans a restart of all members at the same time. */
    public static Plan together(Component component) {
        requireDurableData(component);
        return Plan.of(new RestartMembers(component.name(), component.pods(), true));
    }

    /** Returns the restart order: highest ordinal first. Under OrderedReady, unhealthy members go lowest first, as each blocks the pods after it. */
    private static int rank(Component component, Member member) {
        int ordinal = component.members().indexOf(member);
        boolean blocksOthers = !member.healthy() && component.has(Workload.Trait.STOPS_IN_ORDER);
        return SAFE_BY_DEFAULT.applies() && blocksOthers ? ordinal : -ordinal;
    }

    private static List<Label> pacing(Workload workload) {
        Workload.Pacing pacing = workload.pacing();
        List<Label> notes = new ArrayList<>();
        if (pacing != null && !pacing.pinned().isEmpty()) {
            String text = workload.title() + " has partition " + pacing.partition() + ", so "
                    + Names.list(pacing.pinned()) + " will not get a newer template";
            notes.add(Label.of(text, "partition", pacing.pinned()));
        }
        if (pacing != null && pacing.minReadySeconds() > 0) {
            String text = "each member must stay Ready for " + pacing.minReadySeconds()
                    + "s (minReadySeconds) before the next member is restarted";
            notes.add(Label.of(text, "min-ready", workload.title()));
        }
        return notes;
    }

    private static List<Label> exceptions(Component component) {
        Optional<String> noSpare = component.database().limitation(Limitation.NO_SPARE_MEMBER);
        if (component.members().size() == 1) {
            requireDurableData(component);
        } else if (noSpare.isPresent()) {
            throw new Refusal("no member of " + component.name() + " can be taken down safely: " + noSpare.get());
        } else if (component.database().topology() == Topology.ROLE_BLIND) {
            String text = component.name()
                    + " has no engine or profile (see the dbops.dev/engine and dbops.dev/profile annotations), so the restart order is role-blind: any pod may be the primary";
            return List.of(Label.of(text, "blind-order", component.name()));
        } else if (component.database().topology() == Topology.QUORUM
                && component.members().size() == 2) {
            throw new Refusal(component.name()
                    + " has two members, and the loss of either would break its quorum; scale it to three first");
        }
        return List.of();
    }

    /** Refuses a restart that would lose the data, in operations started by dbops 0.1.0. Newer operations check for hazards instead. */
    private static void requireDurableData(Component component) {
        if (!SAFE_BY_DEFAULT.applies()
                && component.database().limitation(Limitation.VOLATILE_DATA).isPresent()) {
            throw new Refusal("with no member left running, " + component.name() + " would lose its data: "
                    + component.database().limitation(Limitation.VOLATILE_DATA).get());
        }
    }
}
