package dev.dbops.engine.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the mysql client in a member's container, logged in to that member with the container's root password. */
record Client(String container) {
    /** SQL that aborts the remaining statements unless @go is true, by making an invalid assignment. The mysql client has no IF statement. */
    static final String UNLESS_GO = "SET SESSION autocommit = IF(@go, 'ON', 'dbops: not now');";

    static final String NOT_RUNNING = "mysqld is not running";
    static final String LOGIN = Scripts.read(Client.class, "login.sh");
    private static final Pattern ERROR = Pattern.compile("(?m)^ERROR (\\d+)[^:]*: (.*)$");
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final int NO_SERVER = 126;
    private static final int FIRST_CLIENT_CODE = 2000;
    private static final int LAST_CLIENT_CODE = 2999;
    private static final int GROUP_IS_RUNNING = 3093;
    private static final int GROUP_COMMAND_IS_RUNNING = 3663;
    private static final Duration TIME_TO_LEAVE = Duration.ofMinutes(2);

    /** A MySQL error code and its raw message. */
    record SqlError(int code, String words) {
        static Optional<SqlError> in(String output) {
            Matcher found = ERROR.matcher(output);
            return found.find()
                    ? Optional.of(new SqlError(Integer.parseInt(found.group(1)), found.group(2)))
                    : Optional.empty();
        }

        /** Whether the connection failed, in which case the statement's outcome is unknown. */
        boolean ofConnection() {
            return code >= FIRST_CLIENT_CODE && code <= LAST_CLIENT_CODE;
        }

        boolean groupIsBusy() {
            return code == GROUP_COMMAND_IS_RUNNING;
        }

        boolean needsGroupStopped() {
            return code == GROUP_IS_RUNNING;
        }

        @Override
        public String toString() {
            return "MySQL says: " + Redactor.line(words) + " (error " + code + ")";
        }
    }

    /** The output of one run of the mysql client: the rows of all its statements, and the first error. */
    record Reply(PodShell.Result result) {
        String output() {
            return result.output();
        }

        Optional<SqlError> error() {
            return SqlError.in(result.errors());
        }

        boolean noServer() {
            return result.exitCode() == NO_SERVER;
        }

        String describeError() {
            String exit = noServer() ? NOT_RUNNING : "mysql exited with " + result.exitCode();
            return error().map(SqlError::toString)
                    .orElse(result.foundNoProgram() ? "its image has no mysql client" : exit);
        }

        Reply required() {
            if (!result.succeeded()) {
                throw new IllegalStateException(describeError());
            }
            return this;
        }

        /** Maps each row's first column to the rest of the row. */
        Map<String, String> rows() {
            return output().lines()
                    .map(line -> line.split("\t", 2))
                    .filter(row -> row.length == 2)
                    .collect(toMap(row -> row[0], row -> row[1], (first, second) -> second));
        }

        <T> Optional<T> json(String row, Class<T> type) {
            try {
                String text = rows().get(row);
                return text == null
                        ? Optional.empty()
                        : Optional.of(Payloads.json().readValue(text, type));
            } catch (JsonProcessingException unreadable) {
                throw new IllegalStateException("MySQL's response cannot be parsed", unreadable);
            }
        }
    }

    /** Returns the value as an SQL string expression, hex-encoded so that it is safe under any sql_mode. */
    static String text(String value) {
        return "CONVERT(X'" + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "' USING utf8mb4)";
    }

    /** Runs SQL statements on the pod's MySQL server, stopping at the first error. */
    Reply run(ComponentState state, Pod pod, String statements) {
        return shell(state, pod, piped(statements), LIMIT);
    }

    Reply runPastErrors(ComponentState state, Pod pod, String statements) {
        return shell(state, pod, piped(statements) + " --force", LIMIT);
    }

    /** Runs START GROUP_REPLICATION in the background, unless the bootstrap flag is on and would create a second group. Safe to repeat. */
    void joinGroup(ComponentState state, Pod pod) {
        String guard = "SET @go = GET_LOCK('dbops-start', 0) AND NOT @@group_replication_bootstrap_group;" + UNLESS_GO;
        runInBackground(state, pod, piped(guard + "START GROUP_REPLICATION;"));
    }

    /** Runs STOP GROUP_REPLICATION. The member finishes its transactions, becomes read-only, and no longer counts towards the quorum. */
    void leaveGroup(ComponentState state, Pod pod) {
        shell(state, pod, piped("STOP GROUP_REPLICATION;"), TIME_TO_LEAVE).required();
    }

    /** Starts a script in the pod's background. The sleep lets the shell reap a script that exits at once; mysqld, as PID 1, would leave a zombie. */
    void runInBackground(ComponentState state, Pod pod, String text) {
        shell(state, pod, "{ " + text + "; } >/dev/null 2>&1 & sleep 1", LIMIT).required();
    }

    /** Runs a shell script in the pod. The script may pipe statements to the shell function "sql", which login.sh defines. */
    Reply shell(ComponentState state, Pod pod, String text, Duration limit) {
        return new Reply(Scripts.run(state, pod, container, "mysql", LOGIN + text, limit));
    }

    static String piped(String statements) {
        return "printf '%s\\n' " + Scripts.quote(statements) + " | sql";
    }
}
