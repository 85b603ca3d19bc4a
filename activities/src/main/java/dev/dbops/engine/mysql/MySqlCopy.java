package dev.dbops.engine.mysql;

import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.engine.Scripts;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.isolation.CopyTemplate;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Contents;
import dev.dbops.spi.Copyable;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Isolates and checks a copy of a standalone MySQL or MariaDB server. */
record MySqlCopy(Client client) implements Copyable {
    private static final String CONTENTS = Scripts.read(MySqlCopy.class, "contents.sql");
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final int COUNTED_ROWS = 5_000_000;
    private static final String UNHURRIED =
            "SET SESSION sql_notes = 0 /*!50708 , max_execution_time = 0 */ /*M!100101 , max_statement_time = 0 */;";
    private static final Pattern CLUSTERED =
            Pattern.compile("(?i)group[_-]replication[_-]group|gcomm://|wsrep[_-]cluster[_-]address");
    private static final Pattern FOLLOWS = Pattern.compile(
            "(?i)change\\s+(master|replication\\s+source)\\s+to|clone\\s+instance|_MASTER_HOST=|_REPLICATION_MODE=(slave|replica)");
    private static final Pattern SCHEDULER = Pattern.compile(
            "(?im)((?:^|--)[ \\t]*(?:loose[_-])?event[_-]scheduler)(?:[ \\t]*=[ \\t]*[\"']?(?:on|1|true|yes)[\"']?|(?=[ \\t]*$|[ \\t]+-))");

    private static final String STATE = """
            SELECT 'age', TIMESTAMPDIFF(SECOND, create_time, NOW()) FROM tables WHERE table_schema = 'mysql' AND table_name = 'db';
            SELECT 'local', @@skip_networking OR IFNULL(@@bind_address, '') = '127.0.0.1';
            SELECT 'scheduler', @@event_scheduler;
            """;

    private static final String RECREATE = """
            SELECT CONCAT('DROP DATABASE ', quoted, '; CREATE DATABASE ', quoted, ' COLLATE ', own_collation, ';')
              FROM (SELECT CONCAT('`', REPLACE(schema_name, '`', '``'), '`') AS quoted, default_collation_name AS own_collation FROM schemata
                WHERE schema_name NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')
                  AND schema_name IN (SELECT table_schema FROM tables)) filled;
            """;

    @Override
    public void isolate(CopyTemplate template, ComponentState source, Namespace namespace) {
        template.refuseMention(CLUSTERED, "sets up Group Replication or Galera; " + SUPPORTED);
        template.refuseAtStartup(
                FOLLOWS, "can make the server a replica, which would join the source's replication; " + SUPPORTED);
        template.rewrite(text -> SCHEDULER.matcher(text).replaceAll("$1=OFF"));
        if (!template.copy().scratch()) {
            template.note(template.copy().title()
                    + " has event_scheduler off, so no restored event runs until you turn it on");
        }
    }

    @Override
    public Optional<Pending> secure(ComponentState state, Pod member, Copy copy, Duration age) {
        Map<String, String> seen = client.run(state, member, STATE).required().rows();
        if (!"0".equals(seen.get("local"))) {
            return Pending.of(Pods.name(member) + " is being initialised");
        }
        Copyable.requireOwnData(member, Long.parseLong(seen.getOrDefault("age", "")), age);
        if ("ON".equals(seen.get("scheduler"))) {
            client.run(
                            state,
                            member,
                            "/*!80000 SET PERSIST event_scheduler = OFF */; SET GLOBAL event_scheduler = OFF;")
                    .required();
        }
        return Optional.empty();
    }

    @Override
    public void empty(ComponentState state, Pod primary) {
        runPrinted(state, primary, RECREATE, "SET foreign_key_checks = 0;", "", LIMIT)
                .required();
    }

    /** A dump of a replica can end by starting replication. Each server knows one of the two spellings. */
    @Override
    public void detach(ComponentState state, Pod primary) {
        client.runPastErrors(
                state,
                primary,
                "STOP REPLICA; RESET REPLICA ALL; STOP SLAVE; RESET SLAVE ALL; SET GLOBAL event_scheduler = OFF;");
    }

    @Override
    public int port(ComponentState state, Pod member) {
        return Integer.parseInt(
                client.run(state, member, "SELECT @@port;").required().output().strip());
    }

    @Override
    public Contents contents(ComponentState state, Pod primary, boolean exact, Duration limit) {
        String query = "SET @most = " + (exact ? "NULL" : COUNTED_ROWS) + ";\n" + CONTENTS;
        // On the source, a table that is locked or has just been dropped must not hide the others.
        Client.Reply reply = runPrinted(state, primary, query, exact ? UNHURRIED : "", exact ? "" : "--force", limit);
        if (reply.error().filter(error -> exact && !error.ofConnection()).isPresent()) {
            throw new PermanentFailure(
                    "a table in " + Pods.name(primary) + " cannot be read: " + reply.describeError());
        } else if (!reply.output().endsWith("dbops-end\n")) {
            throw new IllegalStateException(reply.describeError());
        }
        return Contents.parse(reply.output());
    }

    /** Runs the statements that a query prints. */
    private Client.Reply runPrinted(
            ComponentState state, Pod pod, String query, String first, String flag, Duration limit) {
        String script = "printed=$(" + Client.piped(UNHURRIED + query) + ") || exit\n" + "printf '%s\\n' "
                + Scripts.quote(first) + " \"$printed\" \"SELECT 'dbops-end';\" | sql " + flag;
        return client.shell(state, pod, script, limit);
    }
}
