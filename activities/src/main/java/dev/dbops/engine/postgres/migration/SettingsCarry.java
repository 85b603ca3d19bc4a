package dev.dbops.engine.postgres.migration;

import dev.dbops.cluster.Names;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A cluster that dbops creates has its source's manifests, but not what ALTER SYSTEM wrote to the source's data directory. */
record SettingsCarry(Side from, Side to) {
    /** The settings that depend on files, on other servers or on a syntax of their own. The readiness check reports those that matter. */
    private static final Pattern LEFT =
            Pattern.compile("archive_.*|ssl.*|port|search_path|synchronous_standby_names|recovery_.*");

    /** Sets what differs, and adds its names to {@code carried}. Throws a passing fault until all is in effect. */
    void advance(Set<String> carried) {
        Facts source = Facts.of(from);
        Facts target = Facts.of(to);
        Map<String, String> wanted = new TreeMap<>();
        source.configuration().settings().forEach((name, setting) -> {
            // Patroni and an operator decide the settings that need a restart.
            boolean ours = setting.perSession() || to.manager().isEmpty();
            if (setting.altered()
                    && ours
                    && !LEFT.matcher(name).matches()
                    && SettingChecks.differs(name, source, target)
                    && !Objects.requireNonNull(target.configuration().settings().get(name))
                            .altered()) {
                wanted.put(name, setting.value());
            }
        });
        String changes = wanted.entrySet().stream()
                .map(each -> "alter system set " + each.getKey() + " = " + Sql.literal(each.getValue()) + ";\n")
                .collect(Collectors.joining());
        if (wanted.isEmpty()) {
            to.snapshot().component().problem().ifPresent(problem -> {
                throw new IllegalStateException(problem);
            });
            return;
        }
        carried.addAll(wanted.keySet());
        for (Server server : to.servers()) {
            String pending = server.sql(
                    "postgres",
                    changes
                            + "select from pg_reload_conf(), pg_sleep(0.2) \\gset\nselect bool_or(pending_restart) from pg_settings;");
            if (pending.equals("t") && to.manager().isEmpty()) {
                server.state().podResource(server.pod()).delete(); // it is empty, and has no clients
            }
        }
        throw new IllegalStateException(to.name() + " is applying " + Names.list(wanted.keySet()));
    }
}
