package dev.dbops.engine.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.PodExec;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.temporal.Payloads;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What came of one fresh login, and of a write that changes no row.
 *
 * @param session null if it could not log in, or run a query
 * @param output never to be shown as it is
 */
record PostgresLogin(@Nullable Session session, boolean wrote, String output) {
    private static final String ASK = """
            select json_build_object('inRecovery', pg_is_in_recovery(),
              'readOnly', current_setting('default_transaction_read_only')::bool,
              'standbyNames', current_setting('synchronous_standby_names'),
              'synchronousCommit', current_setting('synchronous_commit'),
              'standbys', array(select application_name from pg_stat_replication where state = 'streaming'))
            """;

    /** A catalog has no triggers, where creating a temporary table would fire event triggers. */
    private static final String WRITE = """
            do 'begin if not pg_is_in_recovery() then update pg_catalog.pg_database set datname = datname where false; end if; end'
            """;

    private static final String WROTE = "dbops-wrote";
    private static final String SCRIPT =
            "(\n" + PostgresServer.FIND + "sql postgres -c \"$1\" -c \"$2\" && echo " + WROTE + "\n) 2>&1 || true";

    /** @param standbys the names of those that stream from this server */
    record Session(
            boolean inRecovery,
            boolean readOnly,
            String standbyNames,
            String synchronousCommit,
            List<String> standbys) {}

    static PostgresLogin attempt(PodExec member) {
        String output = member.script(SCRIPT, List.of(ASK, WRITE));
        Optional<String> answer =
                output.lines().filter(line -> line.startsWith("{")).findFirst();
        try {
            return new PostgresLogin(
                    answer.isEmpty() ? null : Payloads.json().readValue(answer.get(), Session.class),
                    output.lines().anyMatch(WROTE::equals),
                    output);
        } catch (JsonProcessingException unexpected) {
            throw new IllegalStateException("psql in " + member.name() + " did not answer with JSON");
        }
    }

    Optional<AccessFailure> lockout() {
        if (session == null) {
            return Optional.of(AccessFailure.ofLogin(Redactor.line(output)));
        } else if (session.readOnly()) {
            return Optional.of(AccessFailure.ofWrite("every new session is read-only (default_transaction_read_only)"));
        } else if (!wrote) {
            return Optional.of(AccessFailure.ofWrite(Redactor.line(output)));
        }
        return !session.inRecovery()
                        && PostgresHarm.commitsHang(
                                session.standbyNames(), session.synchronousCommit(), session.standbys())
                ? Optional.of(AccessFailure.ofWrite(PostgresHarm.COMMITS_HANG))
                : Optional.empty();
    }

    /** Whether a setting turns it away, and not the server's load or state. */
    boolean refusedBySetting() {
        return session == null
                && output.matches(
                        "(?s).*(could not (access file|load library)|incompatible library|cannot use serializable mode).*");
    }
}
