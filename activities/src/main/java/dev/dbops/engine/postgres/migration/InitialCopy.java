package dev.dbops.engine.postgres.migration;

import static java.util.stream.Collectors.joining;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Quantities;
import dev.dbops.engine.Scripts;
import dev.dbops.failure.PermanentFailure;
import java.time.Duration;
import java.util.List;

/** Copies the schema and the rows. It runs in the new primary's pod, whose pg_dump is at least as new as the source. */
record InitialCopy(Pair pair, Duration limit) {
    private static final String COPY = Scripts.read(InitialCopy.class, "copy.sh");
    private static final String RESTORING = Sql.file("restoring");
    private static final String ALLOW_RESTORING = Preparation.GRANTS + Sql.with("restoring", true) + RESTORING;
    private static final int INDEX_BUILDS_AT_ONCE = 2;

    String schema() {
        Facts source = Facts.of(pair.live());
        GlobalsCopy.apply(pair, source, Facts.of(pair.standby()));
        int entries = 0;
        for (String database : pair.databases()) {
            List<RestoreOrder.Run> runs = order(database, source.globals()).beforeRows();
            entries += runs.stream().mapToInt(run -> run.entries().size()).sum();
            if (!runs.isEmpty()) {
                job("schema", database, "let_unprivileged_log_in\n" + restore(runs, 1), "the schema of " + database);
            }
        }
        return source.globals().roles().size() + " roles and " + entries + " objects";
    }

    String rows() {
        Server target = pair.standby().primary();
        if (pair.standby().state().subscriptions().isEmpty()) {
            Server source = pair.live().primary();
            Globals globals = source.parse(source.sql("postgres", Globals.QUERY), Globals.class);
            for (String database : pair.databases()) {
                job(
                        "rows",
                        database,
                        "let_unprivileged_log_in\n" + Sql.run(database, ALLOW_RESTORING) + "load "
                                + pair.record().slot(database) + "\n"
                                + restore(order(database, globals).afterRows(), INDEX_BUILDS_AT_ONCE)
                                + Sql.run(database, Sql.with("restoring", false) + RESTORING),
                        database);
            }
        }
        // Not before every database is restored: REASSIGN OWNED would take the subscriptions too.
        target.sql("postgres", "alter role dbops_migrate_apply password null valid until '-infinity'");
        pair.live().primary().sql("postgres", "alter role dbops_migrate nosuperuser");
        new Preparation(pair, limit).guardAndPublish(pair.standby());
        new Replication(pair).subscribe();
        pair.update(PairingRecord::copied);
        return Quantities.formatBytes(bytes(pair.standby())) + " copied";
    }

    private RestoreOrder order(String database, Globals globals) {
        List<String> ordinary = globals.roles().stream()
                .filter(role -> !role.superuser())
                .map(Globals.Role::name)
                .toList();
        return RestoreOrder.of(job("list", database, "list", "the schema of " + database), ordinary);
    }

    private static String restore(List<RestoreOrder.Run> runs, int jobs) {
        StringBuilder script = new StringBuilder(Sql.variable("allow", ALLOW_RESTORING));
        for (RestoreOrder.Run run : runs) {
            String entries =
                    Scripts.quote(run.entries().stream().map(id -> id + ";").collect(joining("\n")));
            script.append(Sql.variable("jobs", run.entries().size() > 1 ? jobs : 1));
            if (run.owner() == null) {
                script.append("restore " + entries + "\n");
            } else {
                String owner = Sql.identifier(run.owner());
                script.append("restore_for " + entries + " \"$allow\""
                        + Scripts.quote("grant " + owner + " to dbops_migrate_apply;") + " "
                        + Scripts.quote("revoke " + owner
                                + " from dbops_migrate_apply; reassign owned by dbops_migrate_apply to " + owner + ";")
                        + "\n");
            }
        }
        return script.toString();
    }

    private String job(String kind, String database, String commands, String subject) {
        Server target = pair.standby().primary();
        int index = pair.databases().indexOf(database);
        String password = PairingStore.newPassword();
        String script = Sql.variable("database", database) + "dump=$work/schema-" + index + "\n"
                + Sql.variable("source_host", pair.live().primary().address())
                + Sql.variable("source_port", pair.live().state().port())
                + Sql.variable(
                        "source_password", pair.store().password(pair.record().id()))
                + Sql.variable("own_address", target.address())
                + Sql.variable("unlogged", Sql.UNLOGGED_OPTIONS) + Sql.variable("apply_password", password)
                + Sql.variable(
                        "allow_login",
                        Sql.UNLOGGED + "set password_encryption = 'scram-sha-256';"
                                + "alter role dbops_migrate_apply password " + Sql.literal(password)
                                + " valid until 'infinity'")
                + COPY + commands;
        try {
            return PodJob.start(target, kind + "-" + index, script).await(() -> report(subject));
        } catch (PermanentFailure failure) {
            // A failover or the WAL limit makes the job fail with a broken connection, which says less.
            Retries.upTo(limit, pair::readAgain).requireIntact();
            throw new PermanentFailure("could not copy " + subject + ": " + failure.getMessage());
        }
    }

    private void report(String subject) {
        Side source = pair.live().refreshed();
        new Pair(pair.store(), pair.record(), source, pair.standby()).requireIntact();
        Heartbeat.beat("copying " + subject + ": " + Quantities.formatBytes(bytes(pair.standby())) + " of about "
                + Quantities.formatBytes(bytes(source)) + " in all; " + source.name() + " keeps "
                + Quantities.formatBytes(Pair.keptWal(source)) + " of WAL for it");
    }

    private long bytes(Side side) {
        return Long.parseLong(side.primary()
                .sql(
                        "postgres",
                        "select sum(pg_database_size(oid)) from pg_database where datname in ("
                                + pair.databases().stream().map(Sql::literal).collect(joining(", ")) + ")"));
    }
}
