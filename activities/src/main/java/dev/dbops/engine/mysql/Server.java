package dev.dbops.engine.mysql;

import dev.dbops.attempt.Parallel;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.Pods;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The result of querying the MySQL server in one pod. */
sealed interface Server {
    /** The MySQL variables that name the directories in which InnoDB keeps its data. */
    List<String> DIRECTORIES =
            List.of("datadir", "innodb_data_home_dir", "innodb_log_group_home_dir", "innodb_undo_directory");

    String STATUS = Scripts.read(Server.class, "status.sql").replaceAll("(?m)^--.*\\R", "");
    Set<Integer> ACCESS_DENIED = Set.of(1045, 1130, 1698);

    /** Queries each member with the mysql client in its own container. */
    static List<Server> askAll(ComponentState state, Client client) {
        Function<Pod, Server> query = pod -> Probes.attempt(
                () -> read(Pods.name(pod), client.runPastErrors(state, pod, STATUS), RoleBlind.pastStartup(pod)),
                why -> new Unresponsive(Pods.name(pod), why, false));
        return Parallel.map(state.running(client.container()), query);
    }

    /** Parses status.sql's output. A new pod with skip_networking on is assumed to be running the image's temporary server for initialisation. */
    static Server read(String pod, Client.Reply reply, boolean pastStartup) {
        Map<String, String> rows = reply.rows();
        if (!rows.containsKey("links")) {
            return Unresponsive.of(pod, reply, pastStartup);
        } else if ("ON".equals(rows.get("skip_networking")) && !pastStartup) {
            return new Unresponsive(pod, "it is being initialised", false);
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
        return status.<Server>map(found -> new Grouped(pod, found, sessions, rows))
                .orElseGet(() -> new Unresponsive(pod, reply.describeError(), false));
    }

    String pod();

    /** Returns the variables and counters that status.sql read, by name, or an empty map if the server did not respond. */
    Map<String, String> facts();

    default String fact(String name) {
        return facts().getOrDefault(name, "");
    }

    /** Returns the server's data directories. Relative paths are left out, because they are inside datadir. */
    default List<String> directories() {
        return DIRECTORIES.stream()
                .map(this::fact)
                .filter(path -> path.startsWith("/"))
                .distinct()
                .toList();
    }

    /**
     * A server that is configured for a single-primary group, whether or not it is in one now.
     *
     * @param sessions the primary's DDL statements and open write transactions
     */
    record Grouped(String pod, Status status, List<Session> sessions, Map<String, String> facts) implements Server {
        String uuid() {
            return status.uuid();
        }

        int release() {
            return ServerVersion.of(status.version())
                    .map(ServerVersion::release)
                    .orElse(0);
        }

        boolean sees(Grouped other) {
            return status.groupMember(other.uuid()).isPresent();
        }

        boolean inGroup() {
            return status.inGroup();
        }

        GtidSet transactions() {
            return status.transactions();
        }

        int weight() {
            return Integer.parseInt(facts.getOrDefault("group_replication_member_weight", "50"));
        }

        boolean bootstraps() {
            return fact("group_replication_bootstrap_group").equals("ON");
        }
    }

    /** A MySQL server that is not configured for single-primary Group Replication. */
    record Other(String pod, Kind kind, Map<String, String> facts, int peers) implements Server {
        enum Kind {
            GALERA("runs a Galera cluster", true),
            MULTI_PRIMARY("runs a multi-primary group", true),
            CLASSIC("runs MySQL with classic replication", false),
            STANDALONE("runs MySQL without Group Replication", false);

            /** The description that messages print after the component's name, such as "runs a Galera cluster". */
            final String what;

            /** Whether the servers form one multi-primary cluster. If so, {@code peers} is the cluster size that each server reports. */
            final boolean clustered;

            Kind(String what, boolean clustered) {
                this.what = what;
                this.clustered = clustered;
            }
        }
    }

    /** A MySQL server that did not respond. {@code permanent} means that waiting will not help, as when the password is wrong. */
    record Unresponsive(String pod, String why, boolean permanent) implements Server {
        static Unresponsive of(String pod, Client.Reply reply, boolean pastStartup) {
            boolean denied = ACCESS_DENIED.contains(
                    reply.error().map(Client.SqlError::code).orElse(0));
            return new Unresponsive(
                    pod,
                    reply.describeError(),
                    denied || reply.result().foundNoProgram() || (pastStartup && reply.noServer()));
        }

        @Override
        public Map<String, String> facts() {
            return Map.of();
        }
    }

    /**
     * A client session on the primary that is running DDL, or has a write transaction open.
     *
     * @param statement the kind of DDL, such as alter_table
     * @param rows how many rows the session's transaction has changed
     */
    record Session(
            long id,
            @Nullable String user,
            long seconds,
            @Nullable String statement,
            @Nullable String table,
            long rows) {
        /** A transaction that has changed this many rows blocks a switchover, because rolling it back takes about as long as the changes did. */
        private static final long SLOW_TO_ROLL_BACK = 100_000;

        /** Whether this session runs DDL or a large transaction. A switchover would block all writes until it ends, regardless of the timeout. */
        boolean blocksElection() {
            return statement != null || rows >= SLOW_TO_ROLL_BACK;
        }

        String work() {
            return statement == null
                    ? "a transaction that has changed " + rows + " rows"
                    : statement.replace('_', ' ').toUpperCase(Locale.ROOT) + (table == null ? "" : " " + plain(table));
        }

        @Override
        public String toString() {
            return "session " + id + (user == null ? "" : " of " + plain(user)) + ", for "
                    + Durations.format(Duration.ofSeconds(seconds));
        }

        private static String plain(String name) {
            return name.replaceAll("[^\\w.$-]", "?");
        }
    }
}
