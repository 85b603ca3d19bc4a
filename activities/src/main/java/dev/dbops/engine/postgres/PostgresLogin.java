package dev.dbops.engine.postgres;

import dev.dbops.configuration.AccessFailure;
import dev.dbops.configuration.PodExec;
import dev.dbops.kubernetes.Redactor;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The result of a test that logs in to PostgreSQL and runs an UPDATE that matches no row.
 *
 * @param session null if the login or the query failed
 * @param output psql's output, which may hold secrets, so show it only through the Redactor
 */
record PostgresLogin(@Nullable Session session, boolean wrote, String output) {
    private static final String ASK = """
            select json_build_object('inRecovery', pg_is_in_recovery(),
              'readOnly', current_setting('default_transaction_read_only')::bool,
              'standbyNames', current_setting('synchronous_standby_names'),
              'synchronousCommit', current_setting('synchronous_commit'),
              'connections', json_build_object('max', current_setting('max_connections')::int,
                'reserved', current_setting('superuser_reserved_connections')::int,
                'open', (select count(*) from pg_stat_activity where backend_type = 'client backend')),
              'standbys', array(select application_name from pg_stat_replication where state = 'streaming'))
            """;

    /** The test write updates a system catalog, because catalogs have no triggers. Creating a temporary table would fire event triggers. */
    private static final String WRITE = """
            do 'begin if not pg_is_in_recovery() then update pg_catalog.pg_database set datname = datname where false; end if; end'
            """;

    private static final String WROTE = "dbops-wrote";
    private static final String SCRIPT =
            "(\n" + PostgresServer.FIND + "sql postgres -c \"$1\" -c \"$2\" && echo " + WROTE + "\n) 2>&1 || true";

    /** What a new PostgreSQL session sees. {@code standbys} names the standbys that stream from this server. */
    record Session(
            boolean inRecovery,
            boolean readOnly,
            String standbyNames,
            String synchronousCommit,
            List<String> standbys,
            Connections connections) {}

    record Connections(int max, int reserved, int open) {}

    static PostgresLogin attempt(PodExec member) {
        String output = member.script(SCRIPT, List.of(ASK, WRITE));
        Session session = output.lines()
                .filter(line -> line.startsWith("{"))
                .findFirst()
                .map(json -> PostgresServer.fromJson(member.name(), json, Session.class))
                .orElse(null);
        return new PostgresLogin(session, output.lines().anyMatch(WROTE::equals), output);
    }

    Optional<AccessFailure> lockout() {
        if (session == null) {
            return Optional.of(AccessFailure.ofLogin(Redactor.line(output)));
        } else if (session.readOnly()) {
            return Optional.of(AccessFailure.ofWrite("every new session is read-only (default_transaction_read_only)"));
        } else if (!wrote) {
            return Optional.of(AccessFailure.ofWrite(Redactor.line(output)));
        }
        boolean hangs = !session.inRecovery()
                && PostgresHarm.commitsHang(session.standbyNames(), session.synchronousCommit(), session.standbys());
        return hangs ? Optional.of(AccessFailure.ofWrite(PostgresHarm.COMMITS_HANG)) : Optional.empty();
    }
    /** Whether the login failed because of a setting, rather than the server's load or state. */
    boolean refusedBySetting() {
        return session == null
                && output.matches(
                        "(?s).*(could not (access file|load library)|incompatible library|cannot use serializable mode).*");
    }
}
