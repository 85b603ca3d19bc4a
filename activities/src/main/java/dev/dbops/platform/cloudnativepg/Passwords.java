package dev.dbops.platform.cloudnativepg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * Finds operator-managed passwords that a switchover can break. A new primary sets each password again, and a plain-text one
 * gets a new SCRAM salt. PgBouncer's cached keys then fail until a client logs in again.
 */
final class Passwords {
    private static final String CONNECTED = PostgresServer.FIND
            + "sql postgres -c \"select distinct usename from pg_stat_activity where client_addr is not null and backend_type = 'client backend'\"";

    private Passwords() {}

    static Optional<String> resalted(ComponentState state, Pod primary) {
        var result = Scripts.run(state, primary, ClusterObject.CONTAINER, "users", CONNECTED, Duration.ofSeconds(15));
        List<String> connected = result.output().lines().toList();
        List<String> plain = secretNames(ClusterObject.of(state.resource())).stream()
                .flatMap(name -> Lookup.find(state.api().secrets(), state.namespace(), name).stream())
                .filter(secret -> connected.contains(field(secret, "username"))
                        && !field(secret, "password").matches("SCRAM-SHA-256\\$.*|md5\\p{XDigit}{32}"))
                .map(secret -> field(secret, "username") + " (Secret " + Pods.name(secret) + ")")
                .toList();
        return plain.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "the operator may give the password of " + Names.list(plain)
                                + " a new salt on the new primary, and the Pooler's connected clients would then fail once;"
                                + " put its SCRAM hash in that Secret, or connect as a role whose password the operator does not manage");
    }

    private static List<String> secretNames(ClusterObject cluster) {
        JsonNode spec = cluster.spec();
        List<String> names = new ArrayList<>();
        if (spec.path("enableSuperuserAccess").asBoolean()) {
            names.add(spec.at("/superuserSecret/name").asText(cluster.name() + "-superuser"));
        }
        names.add(spec.path("bootstrap")
                .valueStream()
                .map(method -> method.at("/secret/name").asText())
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse(cluster.name() + "-app"));
        spec.at("/managed/roles")
                .forEach(role -> names.add(role.at("/passwordSecret/name").asText()));
        return names.stream().filter(name -> !name.isEmpty()).distinct().toList();
    }

    private static String field(Secret secret, String key) {
        return new String(Base64.getDecoder().decode(secret.getData().getOrDefault(key, "")), UTF_8);
    }
}
