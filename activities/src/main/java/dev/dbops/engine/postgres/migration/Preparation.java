package dev.dbops.engine.postgres.migration;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Installs what a migration needs on both sides. Every part may run twice. */
record Preparation(Pair pair, Duration limit) {
    static final String GRANTS = Sql.file("grants");
    private static final String ROLES = Sql.file("roles");
    private static final String INSTALL = Sql.file("install");
    private static final String EACH_TABLE = Sql.file("each-table");

    /** The replica identities are checked again, because a table may have been created just before changes of schema were blocked. */
    private static final String PUBLISH = """
            select not exists (select from pg_publication where pubname = 'dbops_migrate') as missing \\gset
            \\if :missing
            do $$ begin
              if exists (select from dbops_migrate.tables t join pg_class c on c.oid = t.name
                  where c.relkind = 'r' and c.relpersistence = 'p' and relreplident <> 'f' and not exists (select from pg_index
                    where indrelid = c.oid and indisvalid and indimmediate and (indisprimary and relreplident = 'd' or indisreplident))) then
                raise sqlstate 'DB001' using message = format('a table in %I has just lost its replica identity', current_database());
              end if;
              create publication dbops_migrate for all tables with (publish = 'insert, update, delete');
            end $$;
            \\endif
            """;

    /** {@code source} gives the encoding and locale of the databases to create. */
    Pair run(Facts source) {
        Side from = pair.live();
        Side to = pair.standby();
        String roles = Sql.run(
                "postgres",
                Sql.UNLOGGED
                        + Sql.with(
                                "password", pair.store().password(pair.record().id()))
                        + ROLES);
        String install = Sql.runInEach(pair.databases(), database -> INSTALL + GRANTS);
        to.primary()
                .sh((to.fenced() ? "" : Fence.swap(null, Fence.newToken()))
                        + roles
                        + createDatabases(source)
                        + install);
        // pg_dump must be able to read everything. The role loses this right once the copy is done.
        from.primary().sh(roles + Sql.run("postgres", "alter role dbops_migrate superuser") + install);
        Replication replication = new Replication(pair);
        for (Side side : pair.sides()) {
            side.manager()
                    .ifPresent(manager -> manager.keepSlots(
                            side.snapshot().state(),
                            side.primary().pod(),
                            pair.record().slots(),
                            true));
            Replication.guardWal(pair.record(), side);
        }
        requireRoute(replication, from, to);
        requireRoute(replication, to, from);
        return guardAndPublish(from);
    }

    /** Puts the fence's trigger on every table, publishes the tables, and records the schema as it is then. */
    Pair guardAndPublish(Side side) {
        setTriggers(side.primary(), pair.databases(), true, limit);
        side.primary().sh(Sql.runInEach(pair.databases(), database -> GRANTS + PUBLISH));
        String digest = Schema.read(side, pair.databases()).digest();
        return pair.update(record -> record.withSchema(side.name(), digest));
    }

    /** Puts the fence's trigger on every table, or takes it off. Each needs a brief lock, which a long transaction may withhold. */
    static void setTriggers(Server server, List<String> databases, boolean guarding, Duration limit) {
        Stopwatch waited = Stopwatch.createStarted();
        String script = Sql.runInEach(databases, database -> Sql.with("guarding", guarding) + EACH_TABLE);
        Set<String> seen = new HashSet<>();
        for (String left = server.sh(script).strip();
                !left.isEmpty();
                left = server.sh(script).strip()) {
            String table = left.lines().findFirst().orElseThrow();
            if (seen.add(table)) {
                waited.reset().start();
            } else if (waited.elapsed().compareTo(limit) > 0) {
                throw new PermanentFailure("waited " + Durations.format(limit) + " for a moment's lock on " + table
                        + " in " + server.name() + Failures.NEXT
                        + "end the transaction that holds it, which pg_locks shows, and try again");
            }
            Heartbeat.beat("waiting for a moment's lock on " + table);
            Retries.pause(Duration.ofSeconds(1));
        }
    }

    private String createDatabases(Facts source) {
        StringBuilder script = new StringBuilder();
        for (String name : pair.databases()) {
            if (pair.standby().state().databases().contains(name)) {
                continue;
            }
            Facts.Database database = source.database(name)
                    .orElseThrow(() -> new PermanentFailure("the database " + name + " has been dropped"));
            Facts.Collation locale = database.locale();
            String provider =
                    switch (locale.provider()) {
                        case "i" ->
                            " locale_provider icu icu_locale " + Sql.literal(Strings.nullToEmpty(locale.name()));
                        case "b" ->
                            " locale_provider builtin builtin_locale "
                                    + Sql.literal(Strings.nullToEmpty(locale.name()));
                        default -> pair.standby().state().version() >= 150_000 ? " locale_provider libc" : "";
                    };
            script.append(Sql.run(
                    "postgres",
                    "create database " + Sql.identifier(name) + " template template0 encoding "
                            + Sql.literal(locale.encoding())
                            + " lc_collate " + Sql.literal(locale.collate()) + " lc_ctype "
                            + Sql.literal(locale.ctype()) + provider
                            + (locale.rules() == null ? "" : " icu_rules " + Sql.literal(locale.rules()))
                            + " tablespace " + Sql.identifier(database.tablespace())));
        }
        return script.toString();
    }

    private static void requireRoute(Replication replication, Side client, Side server) {
        PodShell.Result result = client.primary()
                .attempt(
                        replication.identify(
                                server.primary().address(), server.state().port()),
                        Duration.ofSeconds(30));
        if (!result.output().strip().equals(server.state().system())) {
            throw new PermanentFailure(client.primary().name() + " cannot log in to "
                    + server.primary().name() + ": " + Redactor.quote(result.errors()) + Failures.NEXT
                    + "let each cluster's pods reach the other's, in NetworkPolicies and in pg_hba.conf");
        }
    }
}
