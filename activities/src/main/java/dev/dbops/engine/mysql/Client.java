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
import java.util.regex.Pattern;

/** The mysql client in a member's container, logged in to that member with the password that the container has. */
record Client(String container) {
    /** Ends the statements unless @go is true, by an assignment that fails. A client has no IF. */
    static final String UNLESS_GO = "SET SESSION autocommit = IF(@go, 'ON', 'dbops: not now');";

    static final String LOGIN = Scripts.read(Client.class, "login.sh");
    private static final Pattern ERROR = Pattern.compile("(?m)^ERROR (\\d+)[^:]*: (.*)$");
    private static final Duration LIMIT = Duration.ofSeconds(30);
    private static final int NO_SERVER = 126;
    private static final int FIRST_CLIENT_CODE = 2000;
    private static final int LAST_CLIENT_CODE = 2999;

    /** What MySQL said, by its own number. */
    record Complaint(int code, String words) {
        static Optional<Complaint> in(String output) {
            return ERROR.matcher(output)
                    .results()
                    .findFirst()
                    .map(found -> new Complaint(Integer.parseInt(found.group(1)), found.group(2)));
        }

        /** The connection failed, so what became of the statement is unknown. */
        boolean ofConnection() {
            return code >= FIRST_CLIENT_CODE && code <= LAST_CLIENT_CODE;
        }

        @Override
        public String toString() {
            return "MySQL says: " + Redactor.line(words) + " (error " + code + ")";
        }
    }

    /** The rows of all the statements, and the first error. */
    record Reply(PodShell.Result result) {
        Optional<Complaint> complaint() {
            return Complaint.in(result.errors());
        }

        boolean noServer() {
            return result.exitCode() == NO_SERVER;
        }

        String trouble() {
            return complaint()
                    .map(Complaint::toString)
                    .orElse(
                            result.foundNoProgram()
                                    ? "its image has no mysql client"
                                    : noServer() ? "mysqld does not run" : "mysql exited with " + result.exitCode());
        }

        Reply required() {
            if (!result.succeeded()) {
                throw new IllegalStateException(trouble());
            }
            return this;
        }

        /** The rest of each row, by its first column. */
        Map<String, String> rows() {
            return result.output()
                    .lines()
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
                throw new IllegalStateException("MySQL's answer cannot be read", unreadable);
            }
        }
    }

    /** An expression that means exactly this text, whatever the session's mode. */
    static String text(String value) {
        return "CONVERT(X'" + HexFormat.of().formatHex(value.getBytes(UTF_8)) + "' USING utf8mb4)";
    }

    /** Stops at the first error. */
    Reply run(ComponentState state, Pod pod, String statements) {
        return run(state, pod, statements, LIMIT);
    }

    Reply run(ComponentState state, Pod pod, String statements, Duration limit) {
        return shell(state, pod, piped(statements), limit);
    }

    Reply runPastErrors(ComponentState state, Pod pod, String statements) {
        return shell(state, pod, piped(statements) + " --force", LIMIT);
    }

    /** The shell text runs to its end in the background, whatever becomes of the worker. One that ends at once is reaped, which mysqld as the first process would not do. */
    void launch(ComponentState state, Pod pod, String text) {
        shell(state, pod, "{ " + text + "; } >/dev/null 2>&1 & sleep 1", LIMIT).required();
    }

    /** The text may call sql. */
    Reply shell(ComponentState state, Pod pod, String text, Duration limit) {
        return new Reply(Scripts.run(state, pod, container, "mysql", LOGIN + text, limit));
    }

    static String piped(String statements) {
        return "printf '%s\\n' " + Scripts.quote(statements) + " | sql";
    }
}
