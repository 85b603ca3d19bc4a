package dev.dbops.engine.mysql;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Presumed;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.mysql.Server.Other;
import dev.dbops.kubernetes.Pods;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Questions each member through its own client. */
final class Servers {
    private static final String LOOK = Scripts.read(Servers.class, "look.sql").replaceAll("(?m)^--.*\\R", "");
    private static final Set<Integer> ACCESS_DENIED = Set.of(1045, 1130, 1698);

    private Servers() {}

    static List<Server> ask(ComponentState state, Client client) {
        return Parallel.map(state.running(client.container()), pod -> {
            try {
                return read(Pods.name(pod), client.runPastErrors(state, pod, LOOK), Presumed.pastStarting(pod));
            } catch (RuntimeException fault) {
                Faults.rethrowIfFatal(fault);
                return new Server.Silent(Pods.name(pod), Faults.describe(fault), false);
            }
        });
    }

    /** An image's first start runs a server with no network, and with no password yet. */
    static Server read(String pod, Client.Reply reply, boolean pastStarting) {
        Map<String, String> rows = reply.rows();
        if (!rows.containsKey("links")) {
            boolean denied = reply.complaint()
                    .filter(complaint -> ACCESS_DENIED.contains(complaint.code()))
                    .isPresent();
            return new Server.Silent(
                    pod,
                    reply.trouble(),
                    denied || reply.result().foundNoProgram() || (pastStarting && reply.noServer()));
        } else if ("ON".equals(rows.get("skip_networking")) && !pastStarting) {
            return new Server.Silent(pod, "it is being initialised", false);
        } else if ("ON".equals(rows.get("wsrep_on"))) {
            return new Other(
                    pod,
                    Other.Kind.GALERA,
                    rows,
                    "ON".equals(rows.get("wsrep_ready"))
                            ? Integer.parseInt(rows.getOrDefault("wsrep_cluster_size", "0"))
                            : 0);
        } else if (rows.getOrDefault("group_replication_group_name", "").isBlank()) {
            return new Other(pod, "0".equals(rows.get("links")) ? Other.Kind.STANDALONE : Other.Kind.CLASSIC, rows, 0);
        }
        Optional<Status> status = reply.json("status", Status.class);
        if ("OFF".equals(rows.get("group_replication_single_primary_mode"))) {
            return new Other(
                    pod,
                    Other.Kind.MULTI_PRIMARY,
                    rows,
                    status.filter(found -> found.state() == Status.State.ONLINE && found.hasMajority())
                            .map(found -> found.seats().size())
                            .orElse(0));
        }
        List<Session> sessions = Stream.of("ddl", "open")
                .flatMap(row -> reply.json(row, Session[].class).stream())
                .flatMap(Stream::of)
                .toList();
        return status.<Server>map(found -> new Server.Grouped(pod, found, sessions, rows))
                .orElseGet(() -> new Server.Silent(pod, reply.trouble(), false));
    }
}
