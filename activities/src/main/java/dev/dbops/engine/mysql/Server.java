package dev.dbops.engine.mysql;

import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The result of querying the server in one pod. */
sealed interface Server {
    /** The variables for the directories that InnoDB needs to open its data. */
    List<String> DIRECTORIES =
            List.of("datadir", "innodb_data_home_dir", "innodb_log_group_home_dir", "innodb_undo_directory");

    String pod();

    /** The variables and counters from status.sql, by name. Empty if the server did not respond. */
    Map<String, String> facts();

    default String fact(String name) {
        return facts().getOrDefault(name, "");
    }

    /** The absolute ones only, since relative ones are inside the data directory. */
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

        /** Whether it would bootstrap a new group at its next START GROUP_REPLICATION. */
        boolean bootstraps() {
            return fact("group_replication_bootstrap_group").equals("ON");
        }
    }

    /** A server that replicates in another way, or not at all. */
    record Other(String pod, Kind kind, Map<String, String> facts, int peers) implements Server {
        enum Kind {
            GALERA("runs a Galera cluster", true),
            MULTI_PRIMARY("runs a multi-primary group", true),
            CLASSIC("runs MySQL with classic replication", false),
            STANDALONE("runs MySQL without Group Replication", false);

            /** Text to follow the component's name. */
            final String what;

            /** Whether the members form one cluster. If so, {@code peers} is the cluster size that this server sees. */
            final boolean clustered;

            Kind(String what, boolean clustered) {
                this.what = what;
                this.clustered = clustered;
            }
        }
    }

    /** A server that did not respond. It is {@code permanent} if waiting will not help. */
    record Unresponsive(String pod, String why, boolean permanent) implements Server {
        @Override
        public Map<String, String> facts() {
            return Map.of();
        }
    }

    /**
     * A client of the primary that runs DDL, or has a write transaction open.
     *
     * @param statement the kind of DDL, such as alter_table
     * @param rows how many its transaction has changed
     */
    record Session(
            long id,
            @Nullable String user,
            long seconds,
            @Nullable String statement,
            @Nullable String table,
            long rows) {
        /** Rolling back takes about as long as the changes did. */
        private static final long SLOW_TO_ROLL_BACK = 100_000;

        /** An election blocks all writes and then waits for such a session, regardless of the timeout. */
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
