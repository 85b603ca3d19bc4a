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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Combines PostgreSQL's hazards with those of Patroni's configuration.
 *
 * @param config the reply to GET /config
 * @param members the members in the reply to GET /cluster
 */
record PatroniSurvey(Component seen, List<PostgresServer> servers, JsonNode config, JsonNode members) {
    /** Returns whether Patroni's synchronous_mode is in effect. Patroni ignores that setting in a standby cluster. */
    static boolean synchronous(JsonNode config) {
        return isOn(config.path("synchronous_mode")) && !isStandbyCluster(config);
    }

    static boolean isStandbyCluster(JsonNode config) {
        return Stream.of("host", "port", "restore_command").anyMatch(config.path("standby_cluster")::hasNonNull);
    }

    /** Parses a boolean as Patroni does. */
    static boolean isOn(JsonNode flag) {
        return flag.asText().matches("(?i)true|on|yes|1|quorum");
    }

    /** Returns the pod's PostgreSQL data directories. If the pod did not respond, assumes that they are the same as another member's. */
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
        String remedy = "have it kept as a permanent slot (under slots in Patroni's dynamic configuration)";
        Optional<PostgresSurvey> postgres = PostgresSurvey.of(seen, servers, this::keeps, remedy);
        List<Hazard> hazards = new ArrayList<>(outsideMembers().stream().toList());
        postgres.ifPresent(survey -> hazards.addAll(survey.hazards()));
        Survey.WriteQuorum quorum = writeQuorum(
                postgres.map(PostgresSurvey::synchronousStandbysNeeded).orElse(0));
        long serving = seen.members().stream()
                .filter(member -> member.role() != Role.UNKNOWN)
                .count();
        String awaited = postgres.flatMap(PostgresSurvey::writesAwait).orElse(null);
        if (awaited == null && quorum != null && postgres.isPresent() && serving < quorum.members()) {
            awaited = "commits wait for a synchronous standby, because of " + quorum.setting();
        }
        return new Survey(unsaved, hazards, quorum, awaited, null)
                .plusMemberHazards(postgres.map(PostgresSurvey::memberHazards).orElse(List.of()));
    }

    /**
     * Returns how many members must be up for commits to complete, or null if the primary alone is enough. In synchronous_mode, Patroni stops waiting
     * for a lost standby unless synchronous_mode_strict is on; it never relaxes a hand-set synchronous_standby_names.
     */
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

    /** Returns a hazard if Patroni has members outside this workload, as when an operator gives each member its own StatefulSet. */
    private Optional<Hazard> outsideMembers() {
        List<String> outside = names().filter(member -> !isOwn(member)).toList();
        if (outside.isEmpty() || (seen.primary().isPresent() && seen.members().size() > 1)) {
            return Optional.empty();
        }
        String why = "Patroni has members outside " + seen.workload().title() + " (" + Names.list(outside)
                + "), which dbops can neither check nor switch over to";
        return Optional.of(HazardCode.ROLE_BLIND.of(
                why, "run this operation through the Kubernetes operator that manages those members"));
    }

    /** Returns whether a Patroni member belongs to this workload. Ignores the pod ordinal, since Patroni may still list a scaled-in pod. */
    private boolean isOwn(String member) {
        String stem = member.replaceFirst("\\d+$", "");
        return seen.memberNames().stream()
                .anyMatch(name -> name.replaceFirst("\\d+$", "").equals(stem));
    }

    private Stream<String> names() {
        return members.valueStream().map(member -> member.path("name").asText());
    }
}
