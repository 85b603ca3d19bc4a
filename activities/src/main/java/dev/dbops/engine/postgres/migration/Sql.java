package dev.dbops.engine.postgres.migration;

import static java.util.stream.Collectors.joining;

import dev.dbops.engine.Scripts;
import dev.dbops.temporal.Payloads;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** Builds the SQL and the shell commands of a migration. Whatever a user may have named goes through one of these methods. */
final class Sql {
    private static final List<String> QUIET = List.of(
            "log_statement=none",
            "log_min_error_statement=panic",
            "log_min_duration_statement=-1",
            "log_min_duration_sample=-1",
            "log_transaction_sample_rate=0",
            "log_error_verbosity=terse",
            "track_activities=off",
            "pg_stat_statements.track=none",
            "pgaudit.log=none");

    /** Keeps the statements that follow out of the server's log and statistics. */
    static final String UNLOGGED =
            QUIET.stream().map(setting -> "set " + setting + ";\n").collect(joining());

    /** The same for a whole session, in PGOPTIONS. */
    static final String UNLOGGED_OPTIONS =
            QUIET.stream().map(setting -> "-c " + setting).collect(joining(" "));

    private Sql() {}

    static String file(String name) {
        return Scripts.read(Sql.class, name + ".sql");
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Passes a value to the SQL that follows, which reads it with current_setting('dbops.NAME'). */
    static String with(String name, Object value) {
        return "set dbops." + identifier(name) + " = " + literal(value.toString()) + ";\n";
    }

    static String json(Object value) {
        return Payloads.json().valueToTree(value).toString();
    }

    static String timeout(Duration limit) {
        return "set statement_timeout = " + Math.max(1, limit.toMillis()) + ";\n";
    }

    /** Returns the shell command that runs the SQL in a database. */
    static String run(String database, String sql) {
        return "run " + Scripts.quote(database) + " " + Scripts.quote(sql) + "\n";
    }

    static String runInEach(List<String> databases, Function<String, String> sql) {
        return databases.stream()
                .map(database -> run(database, sql.apply(database)))
                .collect(joining());
    }

    static String variable(String name, Object value) {
        return name + "=" + Scripts.quote(value.toString()) + "\n";
    }

    /** Quotes a value for a libpq connection string. */
    static String connectionValue(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
}
