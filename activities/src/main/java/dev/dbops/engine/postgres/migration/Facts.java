package dev.dbops.engine.postgres.migration;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the readiness check knows of one cluster. It holds password hashes and passwords, so it never leaves the activity.
 *
 * @param reconfigure the command that changes one of the cluster's settings, up to the setting
 * @param addresses the members' IP addresses, the primary's first
 * @param passwords by role, the passwords that the cluster's deployment sets or logs in with
 */
record Facts(
        String name,
        String reconfigure,
        int version,
        List<String> addresses,
        long freeBytes,
        Instance instance,
        Configuration configuration,
        List<Contents> contents,
        Globals globals,
        Map<String, String> passwords) {
    private static final String SERVER =
            "df -Pk \"$data\" | awk 'NR == 2 { print $4 }'\n" + Sql.run("postgres", Sql.file("server-facts"))
                    + Sql.variable("settings", Sql.file("settings"))
                    + "(unset PGOPTIONS; sql template1 -c \"$settings\" 2>/dev/null || sql postgres -c \"$settings\")\n"
                    + Sql.run("postgres", Globals.QUERY);
    private static final String PASSWORDS = """
            printf '%s\\t%s\\n' "$(given POSTGRES_USER POSTGRESQL_USERNAME)" "$(given POSTGRES_PASSWORD POSTGRESQL_PASSWORD)" \\
              "$(given PATRONI_REPLICATION_USERNAME)" "$(given PATRONI_REPLICATION_PASSWORD)" "$PGUSER" "$PGPASSWORD"
            """;
    private static final String DATABASE = Sql.file("database-facts");

    /** From server-facts.sql. {@code ownRoles} are those that a migration makes. */
    record Instance(
            List<String> parameters,
            List<Slot> slots,
            int walSenders,
            int backgroundWorkers,
            List<String> subscriptions,
            int oldPreparedTransactions,
            List<String> ownRoles,
            List<String> predefinedRoles,
            List<String> tablespaces,
            List<String> extensions,
            List<String> locales,
            List<Database> databases,
            List<String> parameterGrants,
            List<HbaRule> hba,
            List<Session> sessions,
            int connections) {}

    record Slot(String name, boolean logical) {}

    record Database(String name, boolean connectable, long bytes, String tablespace, Collation locale) {}

    /** A database's encoding and locale. {@code name} is the locale of a provider other than libc. */
    record Collation(
            String encoding,
            String collate,
            String ctype,
            String provider,
            @Nullable String name,
            @Nullable String rules) {}

    record Session(String user, String database, String address, boolean tls) {}

    /** From settings.sql. */
    record Configuration(int templateTables, Map<String, Setting> settings) {}

    /** {@code altered} says that ALTER SYSTEM set it. */
    record Setting(String value, boolean perSession, boolean configured, boolean altered) {}

    /** From database-facts.sql. The last three lists hold the commands that mend them. */
    record Contents(
            String name,
            int relations,
            boolean ownSchema,
            List<String> extensions,
            List<String> tablespaces,
            long largeObjects,
            List<String> withoutIdentity,
            List<String> needingKey,
            List<String> unlogged,
            List<String> replicaTriggers,
            List<String> misowned,
            List<String> pathDependent) {}

    static Facts of(Side side) {
        Server primary = side.primary();
        List<String> databases = side.state().databases();
        List<String> lines = primary.sh(SERVER + Sql.runInEach(databases, database -> DATABASE) + PASSWORDS)
                .lines()
                .toList();
        Map<String, String> passwords = new HashMap<>();
        for (String line : lines.subList(4 + databases.size(), lines.size())) {
            String[] login = line.split("\t", 2);
            if (login.length == 2) {
                passwords.put(login[0], login[1]);
            }
        }
        side.manager()
                .ifPresent(manager -> passwords.putAll(
                        manager.managedPasswords(side.snapshot().state())));
        String component = side.managed().components().size() > 1
                ? " --component " + side.snapshot().component().name()
                : "";
        return new Facts(
                side.name(),
                "dbops reconfigure " + side.name() + " -n " + side.ref().namespace() + component + " --set ",
                side.state().version(),
                Stream.concat(Stream.of(primary.address()), side.addresses().stream())
                        .distinct()
                        .toList(),
                Long.parseLong(lines.get(0)) * 1024,
                primary.parse(lines.get(1), Instance.class),
                primary.parse(lines.get(2), Configuration.class),
                lines.subList(4, 4 + databases.size()).stream()
                        .map(line -> primary.parse(line, Contents.class))
                        .toList(),
                primary.parse(lines.get(3), Globals.class),
                passwords);
    }

    int major() {
        return version / 10_000;
    }

    String setting(String setting) {
        return Optional.ofNullable(configuration.settings().get(setting))
                .map(Setting::value)
                .orElse("");
    }

    /** Returns a setting's number, without its unit. */
    long number(String setting) {
        return Long.parseLong("0" + setting(setting).replaceAll("\\D", ""));
    }

    Optional<Database> database(String database) {
        return instance.databases().stream()
                .filter(each -> each.name().equals(database))
                .findFirst();
    }

    List<String> databaseNames() {
        return contents.stream().map(Contents::name).toList();
    }

    long bytes() {
        return instance.databases().stream().mapToLong(Database::bytes).sum();
    }

    /** Returns the sessions of clients, without those of the members' own managers. */
    List<Session> clients() {
        return instance.sessions().stream()
                .filter(each ->
                        !addresses.contains(each.address()) && !each.address().matches("127\\.0\\.0\\.1|::1"))
                .toList();
    }

    @Override
    public String toString() {
        return "the facts of " + name;
    }
}
