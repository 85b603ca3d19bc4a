package dev.dbops.engine.mysql;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Workload;
import dev.dbops.engine.Storage;
import dev.dbops.spi.Site;
import io.fabric8.kubernetes.api.model.Container;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where the members' files are, and what would keep the group from taking writes or from forming again after a stop. */
record GroupSurvey(Site site, Container container, Group group, Bootstrap bootstrap) {
    Survey survey() {
        List<Hazard> hazards = new ArrayList<>();
        group.primary().flatMap(GroupSurvey::block).ifPresent(hazards::add);
        uncertainStart().ifPresent(hazards::add);
        List<String> directory = group.members().stream()
                .limit(1)
                .map(member -> member.status().directory())
                .toList();
        return Survey.of(Storage.unsaved(site, container.getName(), pod -> directory), hazards);
    }

    private static Optional<Hazard> block(Server.Grouped primary) {
        if (primary.status().offline()) {
            return Optional.of(HazardCode.BLOCKS_WRITES.of(
                    primary.pod() + " has offline_mode on, and turns clients away", "turn that off"));
        }
        return Optional.of(HazardCode.BLOCKS_WRITES.of(
                        primary.pod() + ", the primary, has read_only on", "find out who set it, then turn it off"))
                .filter(hazard -> primary.status().readOnly());
    }

    private Optional<Hazard> uncertainStart() {
        Workload workload = site.state().workload();
        if (StartUp.bootstrapsByItself(site, group)) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                            "the pods of " + workload.title()
                                    + " may bootstrap the group themselves as they start, on a member that lacks the last transactions",
                            "take group_replication_bootstrap_group out of their settings and scripts"))
                    .filter(hazard -> site.replicas() > 1);
        } else if (site.replicas() > 1
                && workload.has(Workload.Trait.STOPS_IN_ORDER)
                && StartUp.readinessMayNeedGroup(site.state().podSpec(), container)) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                    workload.title()
                            + " starts a pod only once the one before is Ready, which may take a group, so the members' transactions could not be compared before one founds it",
                    "use podManagementPolicy Parallel, or a probe that only pings the server"));
        }
        return Optional.of(HazardCode.DATA_LOSS.of(
                        site.component()
                                + " has no group now, so it is unknown which members may have its last transactions",
                        "bootstrap the group by hand first"))
                .filter(hazard ->
                        group.primary().isEmpty() && bootstrap.remembered().isEmpty());
    }
}
