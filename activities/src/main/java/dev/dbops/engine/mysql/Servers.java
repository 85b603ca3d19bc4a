package dev.dbops.engine.mysql;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.mysql.Server.Other;
import dev.dbops.engine.mysql.Server.Session;
import dev.dbops.kubernetes.Pods;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Queries each member with the mysql client in its own container. */
final class Servers {
    private static final String STATUS =
            Scripts.read(Servers.class, "status.sql").replaceAll("(?m)^--.*\\R", "");
    private static final Set<Integer> ACCESS_DENIED = Set.of(1045, 1130, 1698);

    private Servers() {}

    static List<Server> ask(ComponentState state, Client client) {
        return Parallel.map(state.running(client.container()), pod -> {
            try {
                return read(Pods.name(pod), client.runPastErrors(state, pod, STATUS), RoleBlind.pastStartup(pod));
            } catch (RuntimeException fault) {
                Faults.rethrowIfFatal(fault);
                return new Server.Unresponsive(Pods.name(pod), Faults.describe(fault), false);
            }
        });
    }

    /** At its first start, the image runs a temporary server with no networking and no password yet. */
    static Server read(String pod, Client.Reply reply, boolean pastStartup) {
        Map<String, String> rows = reply.rows();
        if (!rows.containsKey("links")) {
            boolean denied = ACCESS_DENIED.contains(
                    reply.error().map(Client.SqlError::code).orElse(0));
            boolean permanent = denied || reply.result().foundNoProgram() || (pastStartup && reply.noServer());
            return new Server.Unresponsive(pod, reply.describeError(), permanent);
        } else if ("ON".equals(rows.get("skip_networking")) && !pastStartup) {
            return new Server.Unresponsive(pod, "it is being initialised", false);
        } else if ("ON".equals(rows.get("wsrep_on"))) {
            boolean ready = "ON".equals(rows.get("wsrep_ready"));
            int peers = ready ? Integer.parseInt(rows.getOrDefault("wsrep_cluster_size", "0")) : 0;
            return new Other(pod, Other.Kind.GALERA, rows, peers);
        } else if (rows.getOrDefault("group_replication_group_name", "").isBlank()) {
            return new Other(pod, "0".equals(rows.get("links")) ? Other.Kind.STANDALONE : Other.Kind.CLASSIC, rows, 0);
        }
        Optional<Status> status = reply.json("status", Status.class);
        if ("OFF".equals(rows.get("group_replication_single_primary_mode"))) {
            int peers = status.filter(found -> found.state() == Status.State.ONLINE && found.hasMajority())
                    .map(found -> found.groupMembers().size())
                    .orElse(0);
            return new Other(pod, Other.Kind.MULTI_PRIMARY, rows, peers);
        }
        List<Session> sessions = Stream.of("ddl", "open")
                .flatMap(row -> reply.json(row, Session[].class).stream())
                .flatMap(Stream::of)
                .toList();
        return status.<Server>map(found -> new Server.Grouped(pod, found, sessions, rows))
                .orElseGet(() -> new Server.Unresponsive(pod, reply.describeError(), false));
    }
}
