package dev.dbops.engine.postgres.patroni;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.container.Containers;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.engine.postgres.PostgresSurvey;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds what Patroni decides to what PostgreSQL says.
 *
 * @param config its dynamic configuration
 * @param members its list of the cluster's members
 */
record PatroniSurvey(Component seen, List<PostgresServer> servers, JsonNode config, JsonNode members) {
    /** A standby cluster ignores the setting. */
    static boolean synchronous(JsonNode config) {
        JsonNode source = config.path("standby_cluster");
        boolean standbyCluster = Stream.of("host", "port", "restore_command").anyMatch(source::hasNonNull);
        return isOn(config.path("synchronous_mode")) && !standbyCluster;
    }

    /** As Patroni reads a flag. */
    static boolean isOn(JsonNode flag) {
        return flag.asText().matches("(?i)true|on|yes|1|quorum");
    }

    /** A member that cannot be asked is taken to be set up as those that can. */
    List<String> directoriesOf(Pod pod, Container container) {
        return servers.stream()
                .filter(server -> !server.directories().isEmpty())
                .max(Comparator.comparing(server -> server.name().equals(Pods.name(pod))))
                .map(PostgresServer::directories)
                .orElseGet(() -> Stream.of("PATRONI_POSTGRESQL_DATA_DIR", "PGDATA", "PGROOT")
                        .flatMap(variable -> Containers.env(container, variable).stream())
                        .limit(1)
                        .toList());
    }

    Survey survey(Map<String, String> unsaved) {
        Optional<PostgresSurvey> postgres = PostgresSurvey.of(
                seen,
                servers,
                this::keeps,
                "have it kept as a permanent slot (under slots in Patroni's dynamic configuration)");
        List<Hazard> hazards = Stream.concat(
                        strangers().stream(), postgres.stream().flatMap(survey -> survey.hazards().stream()))
                .toList();
        Survey.WriteQuorum quorum = writeQuorum(
                postgres.map(PostgresSurvey::synchronousStandbysNeeded).orElse(0));
        long serving = seen.members().stream()
                .filter(member -> member.role() != Role.UNKNOWN)
                .count();
        Optional<String> awaited = postgres.flatMap(PostgresSurvey::writesAwait)
                .or(() -> Optional.ofNullable(quorum)
                        .filter(needed -> postgres.isPresent() && serving < needed.members())
                        .map(needed -> "commits wait for a synchronous standby, because of " + needed.setting()));
        return new Survey(unsaved, hazards, quorum, awaited.orElse(null), null)
                .plusMemberHazards(postgres.map(PostgresSurvey::memberHazards).orElse(List.of()));
    }

    /** Outside strict mode Patroni gives up a synchronous standby that has gone. It does not touch one that was set by hand. */
    private Survey.@Nullable WriteQuorum writeQuorum(int needed) {
        if (synchronous(config)) {
            return isOn(config.path("synchronous_mode_strict"))
                    ? new Survey.WriteQuorum(2, "synchronous_mode_strict")
                    : null;
        }
        return needed == 0 ? null : new Survey.WriteQuorum(needed + 1, "synchronous_standby_names");
    }

    private boolean keeps(String slot) {
        return config.path("slots").has(slot)
                || isOwn(slot.replace('_', '-'))
                || names().anyMatch(member -> member.replaceAll("[-.]", "_").equals(slot));
    }

    /** As when an operator gives each member a StatefulSet of its own. */
    private Optional<Hazard> strangers() {
        List<String> strangers = names().filter(member -> !isOwn(member)).toList();
        return strangers.isEmpty()
                        || (seen.primary().isPresent() && seen.members().size() > 1)
                ? Optional.empty()
                : Optional.of(HazardCode.ROLE_BLIND.of(
                        "Patroni has members outside " + seen.workload().title() + " (" + Names.list(strangers)
                                + "), which dbops can neither see nor hand over to",
                        "use the operator that runs them"));
    }

    /** A member that was just scaled away may still be listed. */
    private boolean isOwn(String member) {
        String stem = member.replaceFirst("\\d+$", "");
        return seen.memberNames().stream()
                .anyMatch(name -> name.replaceFirst("\\d+$", "").equals(stem));
    }

    private Stream<String> names() {
        return members.valueStream().map(member -> member.path("name").asText());
    }
}
