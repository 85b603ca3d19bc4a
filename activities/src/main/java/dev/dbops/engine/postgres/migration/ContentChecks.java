package dev.dbops.engine.postgres.migration;

import static dev.dbops.cluster.HazardCode.NOT_REPLICATED;
import static dev.dbops.engine.postgres.migration.Findings.commands;
import static dev.dbops.engine.postgres.migration.Findings.some;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what logical replication would not carry, and what the other side could not take. */
record ContentChecks(Facts from, Findings findings) {
    /** Extensions that run jobs or replication of their own, or whose tables are not ordinary ones. */
    private static final Set<String> UNSUPPORTED =
            Set.of("pg_cron", "pgagent", "pglogical", "timescaledb", "citus", "bdr", "spock");

    void ofSource() {
        Facts.Instance instance = from.instance();
        from.contents().forEach(this::ofDatabase);
        instance.databases().stream()
                .filter(database -> !database.connectable())
                .forEach(database -> findings.mend(
                        "the database " + database.name() + " allows no connections, so it cannot be copied",
                        "drop it, or run ALTER DATABASE " + Sql.identifier(database.name())
                                + " ALLOW_CONNECTIONS true"));
        if (from.configuration().templateTables() > 0) {
            findings.mend("template1 has tables, and is not copied", "move them to a template database of your own");
        }
        if (!instance.subscriptions().isEmpty()) {
            findings.mend(
                    "the subscriptions " + some(instance.subscriptions()) + " would write to " + from.name()
                            + " past its fence",
                    "run DROP SUBSCRIPTION for each, and create them again after the migration");
        }
        if (instance.oldPreparedTransactions() > 0) {
            findings.mend(
                    "a prepared transaction has been open for over a minute, and no slot can be created until it ends",
                    "find it in pg_prepared_xacts, and run COMMIT PREPARED or ROLLBACK PREPARED");
        }
        List<String> slots = instance.slots().stream()
                .filter(Facts.Slot::logical)
                .map(Facts.Slot::name)
                .toList();
        if (!slots.isEmpty()) {
            findings.mendOrAccept(
                    NOT_REPLICATED,
                    "the logical slots " + some(slots) + " stay on " + from.name()
                            + ", so their consumers will lose their position",
                    "stop the consumers, and run pg_drop_replication_slot for each");
        }
        if (Stream.concat(from.globals().roleNames().stream(), from.databaseNames().stream())
                .anyMatch(name -> name.matches("(?s).*\\p{Cntrl}.*"))) {
            findings.mend("the name of a role or a database has a control character", "rename it");
        }
    }

    private void ofDatabase(Facts.Contents contents) {
        String database = contents.name();
        if (!contents.withoutIdentity().isEmpty()) {
            findings.mend(
                    "in " + database + ", " + some(contents.withoutIdentity())
                            + (contents.withoutIdentity().size() == 1 ? " has" : " have")
                            + " no replica identity, so UPDATE and DELETE would fail once the replication starts",
                    "add a primary key, or "
                            + commands(
                                    database,
                                    contents.withoutIdentity(),
                                    table -> "ALTER TABLE " + table + " REPLICA IDENTITY FULL"));
        }
        if (!contents.needingKey().isEmpty()) {
            findings.mend(
                    "in " + database + ", the rows of " + some(contents.needingKey())
                            + " cannot be identified: there is no key, and a column's type, such as json, has no equality",
                    commands(
                            database,
                            contents.needingKey(),
                            table -> "ALTER TABLE " + table + " ADD PRIMARY KEY (...), REPLICA IDENTITY DEFAULT"));
        }
        if (contents.largeObjects() > 0) {
            findings.mend(
                    database + " has " + contents.largeObjects()
                            + " large objects, which logical replication does not carry",
                    (contents.ownSchema()
                                    ? "save them with lo_export, to import them again afterwards"
                                    : "move them to bytea columns with lo_get")
                            + ", then in " + database + ", run SELECT lo_unlink(oid) FROM pg_largeobject_metadata");
        }
        if (!contents.unlogged().isEmpty()) {
            findings.mendOrAccept(
                    NOT_REPLICATED,
                    "in " + database + ", the unlogged tables " + some(contents.unlogged())
                            + " may have rows, and would arrive empty",
                    commands(
                            database,
                            contents.unlogged(),
                            table -> contents.ownSchema()
                                    ? "TRUNCATE " + table
                                    : "ALTER TABLE " + table + " SET LOGGED"));
        }
        if (!contents.replicaTriggers().isEmpty()) {
            findings.mend(
                    database + " has triggers that are enabled ALWAYS or REPLICA, and so would fire on both sides",
                    commands(database, contents.replicaTriggers(), command -> command));
        }
        if (!contents.pathDependent().isEmpty()) {
            findings.mend(
                    database
                            + " has constraints, indexes, generated columns or materialized views whose functions rely on search_path, which is empty when they are copied",
                    commands(database, contents.pathDependent(), command -> command));
        }
        if (!contents.misowned().isEmpty()) {
            findings.mend(
                    database
                            + " has objects that their owner could not create, and dbops restores no owner's objects as a superuser",
                    commands(database, contents.misowned(), command -> command));
        }
        contents.extensions().stream()
                .filter(UNSUPPORTED::contains)
                .forEach(extension -> findings.mend(
                        database + " has the extension " + extension
                                + ", which would run on both sides or does not work with logical replication",
                        "in " + database + ", run DROP EXTENSION " + extension
                                + ", and create it again after the migration"));
    }

    /** Checks that the new cluster is empty, and can hold what the source has. */
    void ofTarget(Facts to) {
        to.contents().stream()
                .filter(contents -> contents.relations() > 0)
                .forEach(contents -> findings.mend(
                        to.name() + " is not empty: its database " + contents.name() + " has tables or sequences",
                        "deploy an empty cluster, or give --image and a new name"));
        for (Facts.Contents contents : from.contents()) {
            Facts.Database database = from.database(contents.name()).orElseThrow();
            contents.extensions().stream()
                    .filter(extension -> !to.instance().extensions().contains(extension))
                    .forEach(extension -> findings.mend(
                            "the image of " + to.name() + " lacks the extension " + extension + ", which "
                                    + contents.name() + " has",
                            "use an image that has it, or in " + contents.name() + ", run DROP EXTENSION "
                                    + extension));
            Stream.concat(contents.tablespaces().stream(), Stream.of(database.tablespace()))
                    .distinct()
                    .filter(tablespace -> !to.instance().tablespaces().contains(tablespace))
                    .forEach(tablespace -> findings.mend(
                            to.name() + " lacks the tablespace " + tablespace + ", which " + contents.name() + " uses",
                            "on " + to.name() + ", run CREATE TABLESPACE " + Sql.identifier(tablespace)
                                    + " LOCATION '...'"));
            ofLocale(database, contents, to);
        }
    }

    private void ofLocale(Facts.Database database, Facts.Contents contents, Facts to) {
        Facts.Collation locale = database.locale();
        Optional<Facts.Collation> present = to.database(database.name()).map(Facts.Database::locale);
        boolean postgres = database.name().equals("postgres");
        if (present.isPresent()
                && !normal(present.get()).equals(normal(locale))
                && (!postgres || contents.relations() > 0)) {
            findings.mend(
                    "the database " + database.name() + " has " + describe(locale) + ", but " + describe(present.get())
                            + " on " + to.name(),
                    (postgres ? "" : "drop it on " + to.name() + ", or ") + "deploy " + to.name()
                            + " with the same encoding and locale");
        } else if (present.isEmpty()) {
            Set<String> available =
                    to.instance().locales().stream().map(ContentChecks::normal).collect(Collectors.toSet());
            Stream.of(locale.collate(), locale.ctype())
                    .distinct()
                    .filter(name -> !available.contains(normal(name)))
                    .forEach(name -> findings.mend(
                            "the image of " + to.name() + " lacks the locale " + name + ", which " + database.name()
                                    + " uses",
                            "use an image that has it"));
        }
    }

    /** Checks that no data has appeared outside the databases that are replicated. */
    void ofPair(List<String> paired, List<String> atStart) {
        from.contents().stream()
                .filter(contents -> !paired.contains(contents.name())
                        && (contents.relations() > 0 || !atStart.contains(contents.name())))
                .forEach(contents -> findings.mend(
                        "the database " + contents.name() + " on " + from.name()
                                + " is not replicated, and is new or has tables",
                        "dump it, drop it, and restore it afterwards"));
    }

    private static String describe(Facts.Collation locale) {
        return "the encoding " + locale.encoding() + " and the locale "
                + (locale.name() == null ? locale.collate() : locale.name());
    }

    private static Facts.Collation normal(Facts.Collation locale) {
        return new Facts.Collation(
                locale.encoding(),
                normal(locale.collate()),
                normal(locale.ctype()),
                locale.provider(),
                locale.name(),
                locale.rules());
    }

    private static String normal(String locale) {
        return locale.equals("POSIX") ? "c" : locale.toLowerCase(Locale.ROOT).replace("-", "");
    }
}
