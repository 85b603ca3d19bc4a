package dev.dbops.engine.mysql;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds a group's hazards: data on ephemeral storage, blocked writes, errant transactions, and unsafe bootstraps. */
record GroupSurvey(ComponentState state, Container container, Client client, Group group) {
    Survey survey() {
        List<Hazard> hazards = new ArrayList<>();
        group.primary().flatMap(GroupSurvey::block).ifPresent(hazards::add);
        uncertainStart().ifPresent(hazards::add);
        group.primary().flatMap(Election::openTransactions).ifPresent(hazards::add);
        return Survey.of(Storage.unsaved(state, container.getName(), group::directories), hazards)
                .plusMemberHazards(errantTransactions())
                .plusMemberHazards(secondGroup());
    }

    private static Optional<Hazard> block(Server.Grouped primary) {
        String setting =
                primary.status().writeBlockingSetting().orElse(primary.status().readOnly() ? "read_only" : null);
        String why = primary.pod() + ", the primary, has " + setting + " on";
        return setting == null
                ? Optional.empty()
                : Optional.of(HazardCode.BLOCKS_WRITES.of(why, "find out who set it, then turn it off"));
    }

    /** Queries the primary again, because a member that has just left may have been queried later than the primary was. */
    private List<MemberHazard> errantTransactions() {
        List<Server.Grouped> suspects = group.members().stream()
                .filter(member -> !group.errant(member).isEmpty())
                .toList();
        if (suspects.isEmpty()) {
            return List.of();
        }
        Pod primary = state.pod(group.primary().orElseThrow().pod()).orElseThrow();
        Client.Reply executed = client.run(state, primary, "SELECT @@global.gtid_executed;");
        GtidSet groups = GtidSet.of(executed.required().output());
        List<MemberHazard> hazards = new ArrayList<>();
        for (Server.Grouped member : suspects) {
            GtidSet errant = group.errant(member).without(groups);
            if (!errant.isEmpty()) {
                Hazard hazard = HazardCode.DATA_LOSS.of(
                        member.pod() + " has " + errant.describe() + " that the group lacks",
                        "read them there with mysqlbinlog --include-gtids, and reapply those that matter on the primary");
                hazards.add(new MemberHazard(member.pod(), Survey.Event.DISCARD, hazard));
            }
        }
        return hazards;
    }

    /** Assumes that a start script bootstraps the first pod, as is usual. {@link NextStart} finds the flag on any other pod. */
    private List<MemberHazard> secondGroup() {
        if (group.expected().size() < 2) {
            return List.of();
        }
        String first = group.expected().get(0);
        Hazard hazard = HazardCode.DATA_LOSS.of(
                first + " may bootstrap a second group as it starts, with itself as primary",
                "remove group_replication_bootstrap_group from the pods' settings and scripts");
        if (StartupScripts.bootstrapsUnconditionally(StartupScripts.text(state, false))) {
            return List.of(new MemberHazard(first, Survey.Event.NEXT_START, hazard));
        }
        // A rebuild empties the volume only if the member is not running. Otherwise it clones in place.
        return group.member(first).isEmpty()
                        && StartupScripts.bootstrapsUnconditionally(StartupScripts.text(state, true))
                ? List.of(new MemberHazard(first, Survey.Event.DISCARD, hazard))
                : List.of();
    }

    private Optional<Hazard> uncertainStart() {
        Workload workload = state.workload();
        if (StartupScripts.bootstrapsByItself(state, group)) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                            "the pods of " + workload.title()
                                    + " may bootstrap the group themselves as they start, on a member that lacks the last transactions",
                            "remove group_replication_bootstrap_group from their settings and scripts"))
                    .filter(hazard -> state.replicas() > 1);
        } else if (state.replicas() > 1
                && workload.has(Workload.Trait.STOPS_IN_ORDER)
                && StartupScripts.readinessMayNeedGroup(state.podSpec(), container)) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                    workload.title()
                            + " starts each pod only after the previous one is Ready, and the readiness probe may need a running group, so the members' GTIDs could not be compared before the bootstrap",
                    "use podManagementPolicy Parallel, or a probe that only pings the server"));
        }
        if (group.primary().isPresent()
                || new Bootstrap(state, client).remembered().isPresent()) {
            return Optional.empty();
        }
        return Optional.of(HazardCode.DATA_LOSS.of(
                state.component() + " has no group now, so it is unknown which members may have its last transactions",
                "bootstrap the group by hand first"));
    }
}
