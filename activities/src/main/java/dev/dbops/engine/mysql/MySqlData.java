package dev.dbops.engine.mysql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Versions;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DataCheck.Comparison;
import dev.dbops.spi.DataCheck.Intact;
import dev.dbops.spi.DataCheck.Missing;
import dev.dbops.spi.DataCheck.Unknown;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.UnmanagedServer;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** MySQL's storage, data-loss and version checks. For Group Replication, data is checked on the primary; otherwise, on each server. */
record MySqlData(Client client, Function<ComponentState, Group> groups) implements UnmanagedServer, ImageCheck {
    @Override
    public Map<String, String> unsaved(ComponentState state) {
        return Storage.unsaved(state, client.container(), groups.apply(state)::directories);
    }

    @Override
    public Optional<Versions> opens(ComponentState state) {
        return groups.apply(state).opens();
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return Optional.of(this);
    }

    @Override
    public List<String> versionCommand() {
        return ServerVersion.COMMAND;
    }

    /** Parses the output of mysqld --version, skipping the program's path, which may contain another version number. */
    @Override
    public Optional<Versions.Series> series(String printed, Versions opens) {
        return ServerVersion.of(printed).map(ServerVersion::series);
    }

    @Override
    public Optional<Hazard> hazard(ComponentState state, Component seen, String printed) {
        return ServerVersion.of(printed)
                .flatMap(next -> groups.apply(state).versions().stream()
                        .flatMap(running -> running.hazardOfMovingTo(next).stream())
                        .findFirst());
    }

    @Override
    public List<DataPosition> positions(ComponentState state, Component seen) {
        Group group = groups.apply(state);
        return group.whyUnsupported().isPresent()
                ? group.servers().stream()
                        .flatMap(server -> ServerHistory.position(server).stream())
                        .toList()
                : group.primary().filter(primary -> group.split().isEmpty()).map(GroupHistory::position).stream()
                        .toList();
    }

    @Override
    public Comparison compare(ComponentState state, Component seen, List<DataPosition> recorded) {
        Group group = groups.apply(state);
        if (GroupHistory.isOfGroup(recorded.get(0))) {
            return GroupHistory.compare(group, recorded.get(0), primary -> {
                Client.Reply reply = client.run(state, state.pod(primary.pod()).orElseThrow(), GroupHistory.CERTIFIED);
                return GroupHistory.countAtJoining(reply.required().rows());
            });
        }
        Stream<Pod> ready = state.pods().stream().filter(Pods::ready);
        return ServerHistory.compare(group.servers(), ready.map(Pods::name).collect(toSet()), recorded);
    }

    /** Checks that each server outside a single-primary group still has its own data. */
    static final class ServerHistory {
        private static final String EXECUTED = "executed";
        private static final String LSN = "lsn";
        private static final String SEQNO = "seqno";

        private ServerHistory() {}

        /** Returns a server's data position. Galera and group members omit the InnoDB LSN, since a state transfer may replace their files. */
        static Optional<DataPosition> position(Server server) {
            if (server instanceof Server.Unresponsive) {
                return Optional.empty();
            } else if (server instanceof Server.Other other && other.kind() == Server.Other.Kind.GALERA) {
                Map<String, String> seqno = Map.of(SEQNO, server.fact("wsrep_last_committed"));
                return server.fact("wsrep_local_state_comment").equals("Synced")
                        ? Optional.of(new DataPosition(server.pod(), server.fact("wsrep_cluster_state_uuid"), seqno))
                        : Optional.empty();
            }
            Map<String, String> values = new HashMap<>(Map.of(EXECUTED, server.fact(EXECUTED)));
            if (server instanceof Server.Other other && !other.kind().clustered) {
                String flushed = server.fact("Innodb_lsn_flushed");
                values.put(LSN, server.facts().getOrDefault("Innodb_redo_log_flushed_to_disk_lsn", flushed));
            }
            values.values().removeIf(String::isEmpty);
            return Optional.of(new DataPosition(server.pod(), server.fact("server_uuid"), values));
        }

        /** Checks each server for data loss. The result is Unknown while a pod in {@code ready}, which clients can reach, cannot be checked. */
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
                    String why = server instanceof Server.Unresponsive unresponsive
                            ? " does not respond: " + unresponsive.why()
                            : " has not yet caught up with its cluster";
                    unasked = Optional.of(server.pod() + why);
                }
            }
            return compared && unasked.isEmpty()
                    ? new Intact()
                    : new Unknown(unasked.orElse("none of the members that had the data responds"));
        }

        /** Finds the server that should now have the recorded data: by pod name, or else by UUID, because a Deployment's pods change names. */
        private static Optional<Server> successor(
                List<Server> servers, List<DataPosition> recorded, DataPosition before) {
            boolean onlyOne = recorded.size() == 1 && servers.size() == 1;
            String uuid = before.identity();
            Stream<Server> byName =
                    servers.stream().filter(server -> server.pod().equals(before.member()));
            Stream<Server> byUuid = servers.stream()
                    .filter(server -> onlyOne || (!uuid.isEmpty() && uuid.equals(server.fact("server_uuid"))));
            return Stream.concat(byName, byUuid).findFirst();
        }

        /** Describes any data loss. A new server_uuid or reset GTIDs alone do not prove loss, as some entrypoints cause either at each start. */
        private static Optional<String> loss(DataPosition before, DataPosition now) {
            GtidSet had = GtidSet.of(before.values().getOrDefault(EXECUTED, ""));
            GtidSet lacking = had.without(GtidSet.of(now.values().getOrDefault(EXECUTED, "")));
            if (!before.identity().equals(now.identity())) {
                String why = "holds another database, or a new and empty one: its UUID is " + now.identity()
                        + ", and was " + before.identity();
                return had.isEmpty() || !lacking.isEmpty() ? Optional.of(why) : Optional.empty();
            }
            for (String counter : List.of(LSN, SEQNO)) {
                String then = before.values().get(counter);
                String since = now.values().get(counter);
                if (then != null && since != null) {
                    String name = counter.equals(LSN) ? "InnoDB LSN" : "Galera seqno";
                    String why = "has been emptied or rolled back: its " + name + " is " + since + ", and was " + then;
                    return Long.parseLong(since) < Long.parseLong(then) ? Optional.of(why) : Optional.empty();
                }
            }
            return lacking.isEmpty() ? Optional.empty() : Optional.of("lacks " + lacking.describe() + " that it had");
        }
    }

    /**
     * Checks that a replication group still has its transactions. Comparing GTIDs is enough only if the group has not been bootstrapped
     * again. A bootstrap continues numbering from one member's position, so the same GTIDs may be reused for different transactions.
     */
    static final class GroupHistory {
        private static final String EXECUTED = "executed";
        private static final String BOOTSTRAP = "bootstrap";
        private static final String MEMBERS = "members";

        /** SQL that reads the number of certified transactions and then the GTID sets, in that order so that the sets cover the whole count. */
        static final String CERTIFIED = """
            USE performance_schema;
            SELECT CONCAT('certified\\t', COUNT_TRANSACTIONS_CHECKED - COUNT_CONFLICTS_DETECTED, '\\nlast\\t', LAST_CONFLICT_FREE_TRANSACTION)
              FROM replication_group_member_stats WHERE MEMBER_ID = @@server_uuid;
            SELECT 'owned', REPLACE(@@global.gtid_owned, '\\n', '');
            SELECT 'received', REPLACE(RECEIVED_TRANSACTION_SET, '\\n', '') FROM replication_connection_status WHERE CHANNEL_NAME = 'group_replication_applier';
            SELECT 'executed', REPLACE(@@global.gtid_executed, '\\n', '');
            """;

        /** An upper bound on transactions that are certified but not yet committed (one per session). */
        private static final long IN_FLIGHT = 100_000;

        private GroupHistory() {}

        static DataPosition position(Grouped primary) {
            Status status = primary.status();
            String members =
                    status.groupMembers().stream().map(Status.GroupMember::uuid).collect(joining(","));
            Map<String, String> values = Map.of(
                    EXECUTED, status.executed().replace("\n", ""), BOOTSTRAP, status.bootstrapId(), MEMBERS, members);
            return new DataPosition(primary.pod(), status.group(), values);
        }

        static boolean isOfGroup(DataPosition position) {
            return position.values().containsKey(BOOTSTRAP);
        }

        /** Checks the group for data loss. {@code countAtJoining} gives an upper bound on a member's transaction count when it last joined the group. */
        static Comparison compare(Group group, DataPosition recorded, ToLongFunction<Grouped> countAtJoining) {
            Optional<String> split = group.split();
            Grouped primary = group.primary().orElse(null);
            if (split.isPresent()) {
                return new Missing(split.get() + ", so at least one of those groups is not the original database");
            } else if (primary == null) {
                return new Unknown(
                        group.whyUnsupported().map(why -> "it " + why).orElse("no member is the primary of a group"));
            }
            Status now = primary.status();
            GtidSet had = GtidSet.of(recorded.values().getOrDefault(EXECUTED, ""));
            GtidSet lacking = had.without(GtidSet.of(now.executed()));
            if (!lacking.isEmpty()) {
                String other = now.group().equals(recorded.identity()) ? "" : "is in a different group, and ";
                return now.backlog() > 0 || now.transactions().includes(had)
                        ? new Unknown(primary.pod() + " is still applying its backlog")
                        : new Missing(primary.pod() + ", the primary, " + other + "lacks " + lacking.describe()
                                + " that " + recorded.member() + " had");
            } else if (now.bootstrapId().equals(recorded.values().get(BOOTSTRAP))) {
                return new Intact();
            }
            List<String> members =
                    List.of(recorded.values().getOrDefault(MEMBERS, "").split(",", -1));
            for (Grouped member : group.members()) {
                GtidSet errant = now.transactions().without(had).from(member.uuid());
                if (!errant.isEmpty() && !members.contains(member.uuid())) {
                    return new Missing(
                            "the group was bootstrapped again with " + errant.describe() + " that " + member.pod()
                                    + " committed outside the group, so any data that they overwrote or dropped is lost");
                }
            }
            long behind = had.count() - countAtJoining.applyAsLong(primary);
            return behind > 0
                    ? new Missing("the group was bootstrapped again without at least " + behind
                            + " of the transactions that " + recorded.member() + " had, and " + primary.pod()
                            + " has reused their GTIDs")
                    : new Intact();
        }

        /** Returns how many transactions a member had when it joined the group: its GTID count, minus those that it has certified since. */
        static long countAtJoining(Map<String, String> rows) {
            String certified = rows.get("certified");
            if (certified == null) {
                throw new IllegalStateException("the primary has just left its group");
            }
            String last = rows.getOrDefault("last", "");
            int colon = last.lastIndexOf(':');
            long number = colon < 0 ? 0 : Long.parseLong(last.substring(colon + 1));
            String inFlight =
                    colon < 0 ? "" : last.substring(0, colon + 1) + Math.max(1, number - IN_FLIGHT) + "-" + number;
            String owned = rows.getOrDefault("owned", "").replaceAll("#\\d+", "");
            GtidSet all =
                    GtidSet.of(rows.getOrDefault("executed", ""), rows.getOrDefault("received", ""), owned, inFlight);
            return all.count() - Long.parseLong(certified);
        }
    }
}
