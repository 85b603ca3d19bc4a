package dev.dbops.engine.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.configuration.SettingDiff;
import dev.dbops.engine.postgres.Psql.Parameter;
import dev.dbops.failure.Refusal;
import dev.dbops.failure.Spelling;
import dev.dbops.reconfigure.Effect;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which parameter names and values PostgreSQL accepts, and whether a change needs a reload or a restart. */
public final class PostgresRules {

    /** The parameters that PostgreSQL requires to be at least as high on a standby as on its primary. */
    private static final Set<String> AT_LEAST_THE_PRIMARYS = Set.of(
            "max_connections",
            "max_wal_senders",
            "max_prepared_transactions",
            "max_locks_per_transaction",
            "max_worker_processes");

    private static final List<String> LIBRARIES = List.of(
            "auth_delay",
            "auto_explain",
            "passwordcheck",
            "pg_prewarm",
            "pg_stat_statements",
            "citus",
            "pg_cron",
            "pgaudit",
            "timescaledb");

    private PostgresRules() {}

    /** Returns well-known values of a string parameter. These cannot be secrets, so dbops may show them unmasked. */
    static List<String> words(String key) {
        return switch (key) {
            case "log_destination" -> List.of("stderr", "csvlog", "jsonlog", "syslog");
            case "datestyle" -> List.of("ISO", "Postgres", "SQL", "German", "DMY", "MDY", "YMD", "European", "US");
            case "timezone", "log_timezone" -> List.copyOf(ZoneId.getAvailableZoneIds());
            default -> key.endsWith("_preload_libraries") ? LIBRARIES : List.of();
        };
    }

    /** Refuses a name or value that PostgreSQL would reject, or a number below the given minimum (such as Patroni's). */
    public static void check(SettingDiff edit, Parameter parameter, List<String> names, @Nullable String minimum) {
        String key = edit.key();
        String value = edit.after();
        if (value == null && edit.before() != null && !parameter.context().equals("internal")) {
            return; // Always allow removing a line from postgresql.conf, even one with an invalid name.
        }
        // A parameter with a dot in its name belongs to an extension, so PostgreSQL may not know it yet.
        String prefix = key.substring(0, key.indexOf('.') + 1);
        if (parameter.context().isEmpty() && names.stream().anyMatch(name -> name.startsWith(prefix))) {
            throw new Refusal("PostgreSQL has no parameter " + key + Spelling.suggestion(key, names));
        }
        if (parameter.context().equals("internal")) {
            throw new Refusal(key + " is immutable: it was fixed when PostgreSQL was built or its data created");
        }

        if (value != null) {
            checkValue(edit, parameter, value, minimum);
        }
    }

    private static void checkValue(SettingDiff edit, Parameter parameter, String value, @Nullable String minimum) {
        String complaint = "invalid value for " + edit.key() + ": " + edit.show(value) + "; ";
        if (parameter.type().equals("bool") && PostgresValues.bool(value).isEmpty()) {
            throw new Refusal(complaint + "it takes on or off");
        }

        String min = parameter.min();
        String max = parameter.max();
        if (min == null || max == null) {
            return;
        }
        String least = requireNonNullElse(minimum, min);
        OptionalDouble number = number(parameter, value);
        if (number.isEmpty()
                || number.getAsDouble() < number(parameter, least).orElseThrow()
                || number.getAsDouble() > number(parameter, max).orElseThrow()) {
            throw new Refusal(complaint + (minimum == null ? "PostgreSQL" : "PostgreSQL, as it is managed here,")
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

    /** Returns whether the change needs a reload or a restart, and in which order, given the parameter's current state on the primary. */
    static Effect effect(SettingDiff edit, Parameter onPrimary) {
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
