package dev.dbops.engine.postgres.migration;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One PostgreSQL pod, in which a migration runs scripts and SQL as the superuser.
 *
 * @param pairing the id that names the migration's working directory in the pod
 */
record Server(ComponentState state, Pod pod, String container, String pairing) {
    private static final String SESSION =
            Scripts.read(Server.class, "session.sh") + Scripts.read(Server.class, "job.sh");
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final Pattern ERROR = Pattern.compile("ERROR:  ([0-9A-Z]{5}): (.*)");
    private static final Pattern ENTRY = Pattern.compile("(?m)^pg_restore: from TOC entry \\d+; \\d+ \\d+ (.{1,200})");

    /** The SQLSTATE of the errors that the migration's own SQL raises. Their text is safe to show. */
    private static final String OWN_ERROR = "DB001";

    /** The classes of SQLSTATE that a retry cannot help, such as a syntax error or a missing privilege. */
    private static final Pattern LASTING = Pattern.compile("(0A|0L|22|23|2B|3F|42|54|P0)...");

    String name() {
        return Pods.name(pod);
    }

    String address() {
        return String.valueOf(pod.getStatus().getPodIP());
    }

    String sql(String database, String sql) {
        return sh(Sql.run(database, sql)).strip();
    }

    String sh(String script) {
        return sh(script, LIMIT);
    }

    String sh(String script, Duration limit) {
        PodShell.Result result = attempt(script, limit);
        if (result.succeeded()) {
            return result.output();
        }
        Matcher error = ERROR.matcher(result.errors());
        boolean lasting = error.find()
                && (error.group(1).equals(OWN_ERROR)
                        || LASTING.matcher(error.group(1)).matches());
        String message = "in " + name() + ", " + explain(result.errors());
        throw lasting ? new PermanentFailure(message) : new IllegalStateException(message);
    }

    PodShell.Result attempt(String script, Duration limit) {
        return Scripts.run(
                state,
                pod,
                container,
                "migrate",
                PostgresServer.FIND + Sql.variable("id", pairing) + SESSION + script,
                limit);
    }

    <T> T parse(String json, Class<T> type) {
        try {
            return Payloads.json().readValue(json, type);
        } catch (JsonProcessingException unexpected) {
            throw new IllegalStateException("psql in " + name() + " did not answer with the expected JSON");
        }
    }

    /** Returns what is safe to show of a script's errors, which may quote rows and passwords. */
    String explain(String errors) {
        Matcher error = ERROR.matcher(errors);
        boolean coded = error.find();
        if (coded && error.group(1).equals(OWN_ERROR)) {
            return error.group(2);
        }
        Matcher entry = ENTRY.matcher(errors);
        return (entry.find() ? "restoring " + entry.group(1).strip() : "a command") + " failed"
                + (coded ? " with SQLSTATE " + error.group(1) : "")
                + Redactor.errors(errors)
                        .map(known -> " (" + known + ")")
                        .orElse("; " + PodLogs.command(pod, container) + " may say why");
    }
}
