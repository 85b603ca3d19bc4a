package dev.dbops.engine.postgres.migration;

import static dev.dbops.cluster.HazardCode.NOT_REPLICATED;

import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Quantities;
import dev.dbops.engine.Scripts;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Checks the servers' versions, settings and room. Each side is both publisher and subscriber in its turn, so each needs the same. */
record SettingChecks(Findings findings) {
    private static final int OLDEST_SOURCE = 13;

    /** The settings that change what a query means or returns. */
    private static final Set<String> OF_BEHAVIOUR = Set.of(
            "TimeZone",
            "DateStyle",
            "IntervalStyle",
            "search_path",
            "default_transaction_isolation",
            "standard_conforming_strings",
            "bytea_output",
            "default_text_search_config",
            "statement_timeout",
            "lock_timeout",
            "idle_in_transaction_session_timeout");

    /** Returns the settings that a server must have to replicate this many databases, and does not. */
    static Map<String, String> lacking(Facts server, int databases) {
        Facts.Instance instance = server.instance();
        Map<String, String> wanted = new TreeMap<>();
        Map.of(
                        "max_replication_slots",
                        instance.slots().size() + databases,
                        "max_wal_senders",
                        instance.walSenders() + databases + 1,
                        "max_logical_replication_workers",
                        databases,
                        "max_worker_processes",
                        instance.backgroundWorkers() + databases)
                .forEach((setting, least) -> {
                    if (server.number(setting) < least) {
                        wanted.put(setting, String.valueOf(least));
                    }
                });
        if (!server.setting("wal_level").equals("logical")) {
            wanted.put("wal_level", "logical");
        }
        return wanted;
    }

    /** Returns the source's settings that clients would miss on the other side. */
    static Map<String, String> missed(Facts from, Facts to) {
        Map<String, String> wanted = new TreeMap<>();
        from.configuration().settings().forEach((name, setting) -> {
            if (differs(name, from, to)
                    && (OF_BEHAVIOUR.contains(name) || (setting.altered() && setting.perSession()))) {
                wanted.put(name, setting.value());
            }
        });
        if (to.number("max_prepared_transactions") == 0 && from.number("max_prepared_transactions") > 0) {
            wanted.put("max_prepared_transactions", from.setting("max_prepared_transactions"));
        }
        if (to.number("max_connections")
                < Math.min(
                        from.number("max_connections"),
                        from.instance().connections() + to.instance().connections() + 5L)) {
            wanted.put("max_connections", from.setting("max_connections"));
        }
        return wanted;
    }

    void ofEither(Facts server, int databases) {
        Map<String, String> wanted = lacking(server, databases);
        if (!wanted.isEmpty()) {
            findings.mend(
                    server.name() + " has " + present(server, wanted) + ", too little for the logical replication of "
                            + databases + (databases == 1 ? " database" : " databases"),
                    reconfigure(server, wanted));
        }
        if (server.setting("synchronous_standby_names").contains("*")) {
            findings.mend(
                    "synchronous_standby_names on " + server.name()
                            + " has *, so a subscription would count as a synchronous standby",
                    "name the standbys in it");
        }
        if (server.major() < OLDEST_SOURCE) {
            findings.mend(
                    server.name() + " runs PostgreSQL " + server.major() + ", and dbops migrates " + OLDEST_SOURCE
                            + " and later",
                    "use pg_upgrade");
        }
    }

    /** From version 16 on, CREATEROLE manages only the roles that it has ADMIN OPTION for. */
    private void ofRoleManagers(Globals globals, Facts to) {
        for (Globals.Role manager : globals.roles()) {
            List<String> lost = globals.roles().stream()
                    .filter(role -> manager.createRole()
                            && !manager.superuser()
                            && !role.administrative()
                            && !globals.groupsOf(role.name()).contains(manager.name()))
                    .map(Globals.Role::name)
                    .filter(role -> globals.memberships().stream()
                            .noneMatch(each -> each.admin()
                                    && each.role().equals(role)
                                    && each.member().equals(manager.name())))
                    .toList();
            if (!lost.isEmpty()) {
                findings.mendOrAccept(
                        NOT_REPLICATED,
                        "on " + to.name() + ", CREATEROLE will no longer let " + manager.name() + " manage "
                                + Findings.some(lost),
                        "for each that it must manage, run GRANT ... TO " + Sql.identifier(manager.name())
                                + " WITH ADMIN OPTION");
            }
        }
    }

    void ofTarget(Facts from, Facts to) {
        if (from.major() < 16 && to.major() >= 16) {
            ofRoleManagers(from.globals(), to);
        }
        if (to.major() < from.major()) {
            findings.mend(
                    to.name() + " runs PostgreSQL " + to.major() + ", which is older than the " + from.major() + " of "
                            + from.name(),
                    "give " + to.name() + " the same version or a later one");
        }
        long needed = from.bytes() + Math.min(from.bytes(), to.number("max_wal_size") << 20);
        if (to.freeBytes() < needed) {
            findings.mendOrAccept(
                    HazardCode.BLOCKS_WRITES,
                    to.name() + " has " + Quantities.formatBytes(to.freeBytes())
                            + " free, and the copy with its WAL may need " + Quantities.formatBytes(needed)
                            + ", unless the source is bloated",
                    "grow its volume with dbops expand " + to.name());
        }
        Map<String, String> missed = missed(from, to);
        if (!missed.isEmpty()) {
            findings.mendOrAccept(
                    NOT_REPLICATED,
                    to.name() + " has " + present(to, missed) + ", unlike " + from.name(),
                    reconfigure(to, missed));
        }
        List<String> tuning = from.configuration().settings().entrySet().stream()
                .filter(entry -> entry.getValue().configured()
                        && entry.getValue().perSession()
                        && differs(entry.getKey(), from, to)
                        && !missed.containsKey(entry.getKey()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        if (!tuning.isEmpty()) {
            findings.note("tuning", to.name() + " keeps its own value of " + Findings.some(tuning));
        }
    }

    /** Checks the settings that belong to roles and databases, which are copied before every cut-over. */
    void ofGlobals(Facts from, Facts to) {
        for (Globals.Settings settings : from.globals().settings()) {
            String owner = settings.role() == null && settings.database() != null
                    ? "DATABASE " + Sql.identifier(settings.database())
                    : "ROLE " + (settings.role() == null ? "ALL" : Sql.identifier(settings.role()))
                            + (settings.database() == null
                                    ? ""
                                    : " IN DATABASE " + Sql.identifier(settings.database()));
            settings.values().stream()
                    .map(value -> value.replaceFirst("(?s)=.*", "").toLowerCase(Locale.ROOT))
                    .filter(name -> !name.contains(".")
                            && !name.equals("role")
                            && from.instance().parameters().contains(name)
                            && !to.instance().parameters().contains(name))
                    .forEach(name -> findings.mend(
                            to.name() + " has no setting " + name,
                            "on " + from.name() + ", run ALTER " + owner + " RESET " + name));
        }
        from.globals().memberships().stream()
                .filter(each -> each.role().startsWith("pg_")
                        && !to.instance().predefinedRoles().contains(each.role()))
                .forEach(each -> findings.mendOrAccept(
                        NOT_REPLICATED,
                        each.member() + " is a member of " + each.role() + ", which PostgreSQL " + to.major()
                                + " does not have",
                        "on " + from.name() + ", run REVOKE " + each.role() + " FROM "
                                + Sql.identifier(each.member())));
        List<String> grants = from.instance().parameterGrants().stream()
                .filter(grant -> !to.instance().parameterGrants().contains(grant))
                .toList();
        if (!grants.isEmpty()) {
            findings.mendOrAccept(
                    NOT_REPLICATED,
                    "privileges on parameters are not copied",
                    "on " + to.name() + ", create the roles and run " + String.join("; ", grants));
        }
    }

    static boolean differs(String setting, Facts from, Facts to) {
        UnaryOperator<String> normal = value -> value.replaceFirst("^(Etc/)?(UTC|UCT|GMT)$", "UTC");
        return to.configuration().settings().containsKey(setting)
                && !normal.apply(from.setting(setting)).equals(normal.apply(to.setting(setting)));
    }

    private static String present(Facts server, Map<String, String> wanted) {
        return Names.list(wanted.keySet().stream()
                .map(name -> name + "=" + server.setting(name))
                .toList());
    }

    private static String reconfigure(Facts server, Map<String, String> wanted) {
        return "run " + server.reconfigure()
                + wanted.entrySet().stream()
                        .map(Object::toString)
                        .map(setting -> setting.matches("[\\w=./]+") ? setting : Scripts.quote(setting))
                        .collect(Collectors.joining(" --set "));
    }
}
