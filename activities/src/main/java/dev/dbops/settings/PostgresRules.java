package dev.dbops.settings;

import dev.dbops.failure.Refusal;
import dev.dbops.reconfigure.Effect;
import dev.dbops.settings.Psql.Parameter;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which names and values PostgreSQL under Patroni accepts, and what it takes for each to come into effect. */
final class PostgresRules {
    /** Patroni passes these to postgres itself, and silently uses its default for a value below its minimum. */
    private record Controlled(String byDefault, @Nullable String minimum) {}

    private static final Map<String, Controlled> CONTROLLED = Map.of(
            "max_connections", new Controlled("100", "25"),
            "max_wal_senders", new Controlled("10", "3"),
            "max_prepared_transactions", new Controlled("0", "0"),
            "max_locks_per_transaction", new Controlled("64", "32"),
            "max_replication_slots", new Controlled("10", "4"),
            "max_worker_processes", new Controlled("8", "2"),
            "wal_keep_segments", new Controlled("8", "1"),
            "wal_keep_size", new Controlled("128MB", "16MB"),
            "wal_level", new Controlled("replica", null),
            "track_commit_timestamp", new Controlled("off", null));

    private static final Set<String> PATRONIS_OWN = Set.of(
            "listen_addresses",
            "port",
            "cluster_name",
            "hot_standby",
            "wal_log_hints",
            "data_directory",
            "config_file",
            "primary_conninfo",
            "primary_slot_name",
            "restore_command",
            "archive_cleanup_command",
            "recovery_end_command",
            "recovery_min_apply_delay",
            "promote_trigger_file");

    /** A standby cannot run with less of these than its primary has. */
    private static final Set<String> AT_LEAST_THE_PRIMARYS = Set.of(
            "max_connections",
            "max_wal_senders",
            "max_prepared_transactions",
            "max_locks_per_transaction",
            "max_worker_processes");

    private PostgresRules() {}

    static boolean isControlled(String key) {
        return CONTROLLED.containsKey(key);
    }

    static @Nullable String patroniDefault(String key) {
        Controlled controlled = CONTROLLED.get(key);
        return controlled == null ? null : controlled.byDefault();
    }

    static void check(Edit edit, Parameter parameter, List<String> names) {
        String key = edit.key();
        String value = edit.after();
        if (value == null && edit.before() != null && !parameter.context().equals("internal")) {
            return; // A line that should never have been there can always be taken out.
        }
        // A name with a dot belongs to an extension or the application, and need not be known yet.
        String prefix = key.substring(0, key.indexOf('.') + 1);
        if (parameter.context().isEmpty() && names.stream().anyMatch(name -> name.startsWith(prefix))) {
            throw new Refusal("PostgreSQL has no parameter " + key + Spelling.suggestion(key, names));
        }
        if (parameter.context().equals("internal")) {
            throw new Refusal(key + " is immutable: it was fixed when PostgreSQL was built or its data created");
        }
        if (PATRONIS_OWN.contains(key) || key.startsWith("recovery_target")) {
            throw new Refusal(key + " cannot be changed here: Patroni sets it, and ignores any other value");
        }
        if (value != null) {
            checkValue(edit, parameter, value);
        }
    }

    private static void checkValue(Edit edit, Parameter parameter, String value) {
        String complaint = "invalid value for " + edit.key() + ": " + edit.show(value) + "; ";
        if (parameter.type().equals("bool") && PostgresValues.bool(value).isEmpty()) {
            throw new Refusal(complaint + "it takes on or off");
        }
        if (edit.key().equals("wal_level") && !value.matches("(?i)replica|logical|hot_standby")) {
            throw new Refusal(complaint + "under Patroni it takes replica or logical");
        }
        String min = parameter.min();
        String max = parameter.max();
        if (min == null || max == null) {
            return;
        }
        Controlled controlled = CONTROLLED.get(edit.key());
        String least = controlled != null && controlled.minimum() != null ? controlled.minimum() : min;
        OptionalDouble number = number(parameter, value);
        if (number.isEmpty()
                || number.getAsDouble() < number(parameter, least).orElseThrow()
                || number.getAsDouble() > number(parameter, max).orElseThrow()) {
            throw new Refusal(complaint + (controlled == null ? "PostgreSQL" : "PostgreSQL under Patroni")
                    + " takes " + PostgresValues.show(parameter.unit(), least) + " to "
                    + PostgresValues.show(parameter.unit(), max) + units(parameter.unit()));
        }
    }

    private static String units(String unit) {
        if (unit.isEmpty()) {
            return "";
        }
        return unit.endsWith("B") ? " (units: B, kB, MB, GB, TB)" : " (units: us, ms, s, min, h, d)";
    }

    /** @param onPrimary the parameter as the primary runs it now */
    static Effect effect(Edit edit, Parameter onPrimary) {
        if (!onPrimary.context().equals("postmaster")) {
            return Effect.RELOAD;
        }
        if (!AT_LEAST_THE_PRIMARYS.contains(edit.key())) {
            return Effect.RESTART;
        }
        double now = number(onPrimary, onPrimary.value()).orElseThrow();
        double wanted = number(onPrimary, edit.wanted().orElse("")).orElse(now);
        if (wanted == now) {
            return Effect.RESTART;
        }
        return wanted < now ? Effect.RESTART_PRIMARY_FIRST : Effect.RESTART_REPLICAS_FIRST;
    }

    private static OptionalDouble number(Parameter parameter, String value) {
        return PostgresValues.number(parameter.type(), parameter.unit(), value);
    }
}
