package dev.dbops.engine.mysql;

import dev.dbops.cluster.DataPosition;
import dev.dbops.spi.DataCheck.Comparison;
import dev.dbops.spi.DataCheck.Intact;
import dev.dbops.spi.DataCheck.Missing;
import dev.dbops.spi.DataCheck.Unknown;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Whether each server that is in no single-primary group still has what it had itself. */
final class ServerHistory {
    private static final String EXECUTED = "executed";
    private static final String LSN = "lsn";
    private static final String SEQNO = "seqno";

    private ServerHistory() {}

    /** A member of a cluster may be given another's files, so its own InnoDB's position says nothing. */
    static Optional<DataPosition> position(Server server) {
        if (server instanceof Server.Silent) {
            return Optional.empty();
        } else if (server instanceof Server.Other other && other.kind() == Server.Other.Kind.GALERA) {
            return Optional.of(new DataPosition(
                            server.pod(),
                            server.fact("wsrep_cluster_state_uuid"),
                            Map.of(SEQNO, server.fact("wsrep_last_committed"))))
                    .filter(position -> server.fact("wsrep_local_state_comment").equals("Synced"));
        }
        Map<String, String> values = new HashMap<>(Map.of(EXECUTED, server.fact(EXECUTED)));
        if (server instanceof Server.Other other && !other.kind().clustered) {
            values.put(
                    LSN,
                    server.facts()
                            .getOrDefault("Innodb_redo_log_flushed_to_disk_lsn", server.fact("Innodb_lsn_flushed")));
        }
        values.values().removeIf(String::isEmpty);
        return Optional.of(new DataPosition(server.pod(), server.fact("server_uuid"), values));
    }

    /** @param ready the pods that clients reach */
    static Comparison compare(List<Server> servers, Set<String> ready, List<DataPosition> recorded) {
        Optional<String> unasked = Optional.empty();
        boolean compared = false;
        for (DataPosition before : recorded) {
            Server server = successor(servers, recorded, before).orElse(null);
            DataPosition now = server == null ? null : position(server).orElse(null);
            if (now != null) {
                Optional<String> loss = loss(before, now);
                if (loss.isPresent()) {
                    return new Missing(now.member() + " " + loss.get());
                }
                compared = true;
            } else if (server != null && ready.contains(server.pod())) {
                unasked = Optional.of(server.pod()
                        + (server instanceof Server.Silent silent
                                ? " does not answer: " + silent.why()
                                : " has not yet caught up with its cluster"));
            }
        }
        return compared && unasked.isEmpty()
                ? new Intact()
                : new Unknown(unasked.orElse("none of the members that had the data answers"));
    }

    /** A Deployment gives each new pod a new name. */
    private static Optional<Server> successor(List<Server> servers, List<DataPosition> recorded, DataPosition before) {
        return Stream.concat(
                        servers.stream().filter(server -> server.pod().equals(before.member())),
                        servers.stream()
                                .filter(server -> (recorded.size() == 1 && servers.size() == 1)
                                        || (!before.identity().isEmpty()
                                                && server.fact("server_uuid").equals(before.identity()))))
                .findFirst();
    }

    /** Some entry points draw a new server_uuid at each start, and some reset the GTIDs, so neither alone decides. */
    private static Optional<String> loss(DataPosition before, DataPosition now) {
        Transactions had = Transactions.of(before.values().getOrDefault(EXECUTED, ""));
        Transactions lacking = had.without(Transactions.of(now.values().getOrDefault(EXECUTED, "")));
        if (!before.identity().equals(now.identity())) {
            return Optional.of("holds another database, or a new and empty one: its UUID is " + now.identity()
                            + ", and was " + before.identity())
                    .filter(why -> had.isEmpty() || !lacking.isEmpty());
        }
        for (String counter : List.of(LSN, SEQNO)) {
            String then = before.values().get(counter);
            String since = now.values().get(counter);
            if (then != null && since != null) {
                return Optional.of("has been emptied or rolled back: its "
                                + (counter.equals(LSN) ? "InnoDB LSN" : "Galera seqno") + " is " + since + ", and was "
                                + then)
                        .filter(why -> Long.parseLong(since) < Long.parseLong(then));
            }
        }
        return lacking.isEmpty() ? Optional.empty() : Optional.of("lacks " + lacking.describe() + " that it had");
    }
}
