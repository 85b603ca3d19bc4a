package dev.dbops.engine.mysql;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import io.fabric8.kubernetes.api.model.Container;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where the members' files are, and what would keep the group from taking writes or from forming again after a stop. */
record GroupSurvey(ComponentState state, Container container, Client client, Group group) {
    Survey survey() {
        List<Hazard> hazards = new ArrayList<>();
        group.primary().flatMap(GroupSurvey::block).ifPresent(hazards::add);
        uncertainStart().ifPresent(hazards::add);
        group.primary().flatMap(Election::cutOff).ifPresent(hazards::add);
        return Survey.of(Storage.unsaved(state, container.getName(), group::directories), hazards)
                .plusMemberHazards(errantTransactions())
                .plusMemberHazards(secondGroup());
    }

    private static Optional<Hazard> block(Server.Grouped primary) {
        return primary.status()
                .turnsWritersAway()
                .or(() -> Optional.of("read_only").filter(on -> primary.status().readOnly()))
                .map(setting -> HazardCode.BLOCKS_WRITES.of(
                        primary.pod() + ", the primary, has " + setting + " on",
                        "find out who set it, then turn it off"));
    }

    /** The primary is asked again, since a member that has only just left may have answered after it. */
    private List<MemberHazard> errantTransactions() {
        List<Server.Grouped> suspects = group.members().stream()
                .filter(member -> !group.errant(member).isEmpty())
                .toList();
        if (suspects.isEmpty()) {
            return List.of();
        }
        Transactions groups = Transactions.of(client.run(
                        state,
                        state.pod(group.primary().orElseThrow().pod()).orElseThrow(),
                        "SELECT @@global.gtid_executed;")
                .required()
                .result()
                .output());
        List<MemberHazard> hazards = new ArrayList<>();
        for (Server.Grouped member : suspects) {
            Transactions errant = group.errant(member).without(groups);
            if (!errant.isEmpty()) {
                hazards.add(
                        new MemberHazard(
                                member.pod(),
                                Survey.Event.DISCARD,
                                HazardCode.DATA_LOSS.of(
                                        member.pod() + " has " + errant.describe() + " that the group lacks",
                                        "read them there with mysqlbinlog --include-gtids, and repeat on the primary those that matter")));
            }
        }
        return hazards;
    }

    /** A script cannot be asked whom it would bootstrap. By custom that is the first member, and any other's flag shows in {@link NextStart}. */
    private List<MemberHazard> secondGroup() {
        if (group.expected().size() < 2) {
            return List.of();
        }
        String first = group.expected().get(0);
        Hazard hazard = HazardCode.DATA_LOSS.of(
                first + " may bootstrap a second group as it starts, with itself as primary",
                "take group_replication_bootstrap_group out of the pods' settings and scripts");
        if (StartUp.bootstrapsWithoutLooking(StartUp.text(state, false))) {
            return List.of(new MemberHazard(first, Survey.Event.NEXT_START, hazard));
        }
        // One that runs is cloned, and only one that does not is emptied.
        return group.member(first).isEmpty() && StartUp.bootstrapsWithoutLooking(StartUp.text(state, true))
                ? List.of(new MemberHazard(first, Survey.Event.DISCARD, hazard))
                : List.of();
    }

    private Optional<Hazard> uncertainStart() {
        Workload workload = state.workload();
        if (StartUp.bootstrapsByItself(state, group)) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                            "the pods of " + workload.title()
                                    + " may bootstrap the group themselves as they start, on a member that lacks the last transactions",
                            "take group_replication_bootstrap_group out of their settings and scripts"))
                    .filter(hazard -> state.replicas() > 1);
        } else if (state.replicas() > 1
                && workload.has(Workload.Trait.STOPS_IN_ORDER)
                && StartUp.readinessMayNeedGroup(state.podSpec(), container)) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                    workload.title()
                            + " starts a pod only once the one before is Ready, which may take a group, so the members' transactions could not be compared before one founds it",
                    "use podManagementPolicy Parallel, or a probe that only pings the server"));
        }
        return Optional.of(HazardCode.DATA_LOSS.of(
                        state.component()
                                + " has no group now, so it is unknown which members may have its last transactions",
                        "bootstrap the group by hand first"))
                .filter(hazard -> group.primary().isEmpty()
                        && new Bootstrap(state, client).remembered().isEmpty());
    }
}
