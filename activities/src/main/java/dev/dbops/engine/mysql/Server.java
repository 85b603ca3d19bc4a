package dev.dbops.engine.mysql;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the server in one pod turned out to be. */
sealed interface Server {
    /** The variables that name a directory without which InnoDB cannot open its data. */
    List<String> DIRECTORIES =
            List.of("datadir", "innodb_data_home_dir", "innodb_log_group_home_dir", "innodb_undo_directory");

    String pod();

    /** The variables and counters that look.sql asked for, by name. None if it did not answer. */
    Map<String, String> facts();

    default String fact(String name) {
        return facts().getOrDefault(name, "");
    }

    /** The relative ones are within the data directory. */
    default List<String> directories() {
        return DIRECTORIES.stream()
                .map(this::fact)
                .filter(path -> path.startsWith("/"))
                .distinct()
                .toList();
    }

    /**
     * It is set up for a single-primary group, whether or not it is in one.
     *
     * @param sessions the primary's DDL statements and open write transactions
     */
    record Grouped(String pod, Status status, List<Session> sessions, Map<String, String> facts) implements Server {
        int weight() {
            return Integer.parseInt(facts.getOrDefault("group_replication_member_weight", "50"));
        }

        /** Whether it would found a group of its own when it next starts replicating. */
        boolean bootstraps() {
            return fact("group_replication_bootstrap_group").equals("ON");
        }

        /** The last that its log has, while it is not online. It is raw text, and may hold data. */
        @Nullable
        String complaint() {
            return facts.get("complaint");
        }

        Stream<Session> holdingUpElection() {
            return sessions.stream().filter(Session::holdsUpElection);
        }
    }

    /** It replicates in another way, or not at all. */
    record Other(String pod, Kind kind, Map<String, String> facts, int peers) implements Server {
        enum Kind {
            GALERA("runs a Galera cluster", true),
            MULTI_PRIMARY("runs a multi-primary group", true),
            CLASSIC("runs MySQL with classic replication", false),
            STANDALONE("runs MySQL with no Group Replication", false);

            /** Ends a sentence that begins with the component's name. */
            final String what;

            /** Whether all members are one cluster. The peers are then those that serve with it, itself included. */
            final boolean clustered;

            Kind(String what, boolean clustered) {
                this.what = what;
                this.clustered = clustered;
            }
        }
    }

    /** It gave no answer; {@code forGood} where waiting will not bring one. */
    record Silent(String pod, String why, boolean forGood) implements Server {
        @Override
        public Map<String, String> facts() {
            return Map.of();
        }
    }
}
