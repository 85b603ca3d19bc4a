package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import dev.dbops.engine.TemplateText;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    /** Returns hazards for errant transactions. Rereads the primary's GTIDs, since an older reading could make normal ones look errant. */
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
                        "read those transactions on that member with mysqlbinlog --include-gtids, and reapply those that matter on the primary");
                hazards.add(new MemberHazard(member.pod(), Survey.Event.DISCARD, hazard));
            }
        }
        return hazards;
    }

    /** Returns a hazard if a startup script may bootstrap a second group. Assumes, as is usual, that only the first pod's script does so. */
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
        // The initdb scripts run only on an empty volume, and a rebuild empties it only if the member is not running.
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
                state.component()
                        + " has no group now (Group Replication is not running), so dbops cannot tell which members have the latest transactions",
                "bootstrap Group Replication by hand first"));
    }

    /** Searches a pod template for scripts and probes that bootstrap a group themselves, or prevent a safe bootstrap by dbops. */
    static final class StartupScripts {
        private static final Pattern BOOTSTRAPS =
                Pattern.compile("(?i)bootstrap[-_]group(?![\"']?\\s*=\\s*[\"']?(off|0|false)\\b)|reboot-?cluster");
        private static final Pattern CHECKS_MEMBERS = Pattern.compile("(?i)replication_group_members|get_?cluster");
        private static final String ONLY_PINGS = "(?is)(?!.*(group|online|read_only)).*(mysqladmin|select\\s+1\\b).*";

        /** The official MySQL image runs the scripts in this directory only when the data directory is empty. */
        private static final String FIRST_START_ONLY = "/docker-entrypoint-initdb.d";

        private StartupScripts() {}

        static boolean bootstrapsByItself(ComponentState state, Group group) {
            return group.members().stream().anyMatch(Server.Grouped::bootstraps) || bootstraps(text(state, false));
        }

        /** Whether a startup script may bootstrap a group while one is running. A script that first queries the group's members is assumed safe. */
        static boolean bootstrapsUnconditionally(String text) {
            return bootstraps(text)
                    && !CHECKS_MEMBERS
                            .matcher(TemplateText.withoutComments(text))
                            .find();
        }

        /** Returns the pod's commands, hooks and mounted scripts as one text. Includes the initdb scripts only if {@code firstStart} is true. */
        static String text(ComponentState state, boolean firstStart) {
            PodSpec pod = state.podSpec();
            List<Container> containers = Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
                    .toList();
            String hooks = containers.stream()
                    .flatMap(container -> Stream.ofNullable(container.getLifecycle()))
                    .map(String::valueOf)
                    .collect(joining("\n"));
            Set<String> mounted = containers.stream()
                    .flatMap(container -> container.getVolumeMounts().stream())
                    .filter(mount -> firstStart || !mount.getMountPath().startsWith(FIRST_START_ONLY))
                    .map(VolumeMount::getName)
                    .collect(toSet());
            return hooks + "\n" + TemplateText.of(state, containers, volume -> mounted.contains(volume.getName()));
        }

        static boolean bootstraps(String text) {
            return BOOTSTRAPS.matcher(TemplateText.withoutComments(text)).find();
        }

        /** Whether the pod's probes or readiness gates might keep it from becoming Ready until MySQL has joined a replication group. */
        static boolean readinessMayNeedGroup(PodSpec pod, Container database) {
            return !pod.getReadinessGates().isEmpty()
                    || !onlyPings(database.getReadinessProbe())
                    || !onlyPings(database.getStartupProbe());
        }

        private static boolean onlyPings(@Nullable Probe probe) {
            if (probe == null || probe.getTcpSocket() != null) {
                return true;
            }
            return probe.getExec() != null
                    && String.join(" ", probe.getExec().getCommand()).matches(ONLY_PINGS);
        }
    }
}
