package dev.dbops.engine.postgres;

import static dev.dbops.cluster.HazardCode.BLOCKS_WRITES;
import static dev.dbops.cluster.HazardCode.DATA_LOSS;

import dev.dbops.cluster.Hazard;
import dev.dbops.configuration.SettingDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds settings that PostgreSQL accepts, but that block writes or lose data. */
final class PostgresHarm {
    static final String COMMITS_HANG =
            "synchronous_standby_names asks for standbys that are not streaming, and commits wait for them";

    private static final Pattern COUNTED = Pattern.compile("(?is)(?:(?:first|any)\\s+)?(\\d{1,9})\\s*\\((.*)\\)");

    private PostgresHarm() {}

    /** Returns the hazards of the setting changes. {@code primary} logs in to the primary, and is called only if a check needs that. */
    static List<Hazard> of(List<SettingDiff> edits, Supplier<Optional<PostgresLogin.Session>> primary) {
        List<Hazard> hazards = new ArrayList<>();
        String remedy = "leave that setting unchanged";
        if (sets(edits, "default_transaction_read_only", true)) {
            hazards.add(BLOCKS_WRITES.of("default_transaction_read_only=on makes every session read-only", remedy));
        }
        if (sets(edits, "transaction_read_only", true)) {
            hazards.add(BLOCKS_WRITES.of("transaction_read_only=on is meant to make transactions read-only", remedy));
        }
        if (sets(edits, "fsync", false)) {
            hazards.add(
                    DATA_LOSS.of("fsync=off lets a crash of the node lose commits and corrupt the database", remedy));
        }
        if (sets(edits, "full_page_writes", false)) {
            hazards.add(DATA_LOSS.of("full_page_writes=off lets a crash of the node corrupt the database", remedy));
        }
        if (sets(edits, "zero_damaged_pages", true)) {
            hazards.add(DATA_LOSS.of("zero_damaged_pages=on erases the rows of any damaged page that is read", remedy));
        }
        Optional<String> names = changed(edits, "synchronous_standby_names")
                .map(edit -> edit.wanted().orElse(""));
        Optional<String> commit =
                changed(edits, "synchronous_commit").map(edit -> edit.wanted().orElse("on"));
        PostgresLogin.Session now =
                names.isPresent() || commit.isPresent() ? primary.get().orElse(null) : null;
        if (now != null
                && !now.inRecovery()
                && commitsHang(
                        names.orElse(now.standbyNames()), commit.orElse(now.synchronousCommit()), now.standbys())) {
            hazards.add(BLOCKS_WRITES.of(
                    "with these values, " + COMMITS_HANG,
                    "set synchronous_standby_names to standbys that pg_stat_replication lists"));
        }
        tooFewConnections(edits, primary).ifPresent(hazards::add);
        return hazards;
    }

    /** The test login after a change cannot find this, because it uses a connection that is reserved for superusers. */
    private static Optional<Hazard> tooFewConnections(
            List<SettingDiff> edits, Supplier<Optional<PostgresLogin.Session>> primary) {
        Optional<Integer> max = number(edits, "max_connections");
        Optional<Integer> reserved = number(edits, "superuser_reserved_connections");
        if (max.isEmpty() && reserved.isEmpty()) {
            return Optional.empty();
        }
        return primary.get().map(PostgresLogin.Session::connections).flatMap(now -> {
            int allowed = max.orElse(now.max()) - reserved.orElse(now.reserved());
            String message = "max_connections less superuser_reserved_connections would be " + allowed + ", and "
                    + now.open() + " connections are open, so applications could not log in";
            return allowed < now.open()
                    ? Optional.of(BLOCKS_WRITES.of(message, "allow more connections, or close some first"))
                    : Optional.empty();
        });
    }

    private static Optional<Integer> number(List<SettingDiff> edits, String key) {
        return changed(edits, key)
                .flatMap(SettingDiff::wanted)
                .filter(value -> value.matches("\\d{1,9}"))
                .map(Integer::valueOf);
    }

    private static boolean sets(List<SettingDiff> edits, String key, boolean value) {
        Optional<String> wanted = changed(edits, key).flatMap(SettingDiff::wanted);
        return wanted.flatMap(PostgresValues::bool).equals(Optional.of(value));
    }

    static boolean commitsHang(String standbyNames, String synchronousCommit, List<String> streaming) {
        if (standbyNames.isBlank()
                || synchronousCommit.equalsIgnoreCase("local")
                || !PostgresValues.bool(synchronousCommit).orElse(true)) {
            return false;
        }
        Matcher counted = COUNTED.matcher(standbyNames.strip());
        boolean hasCount = counted.matches();
        List<String> names = Stream.of((hasCount ? counted.group(2) : standbyNames).split(",", -1))
                .map(name -> name.strip().replaceAll("^\"|\"$", "").replace("\"\"", "\""))
                .toList();
        long present = streaming.stream()
                .filter(standby -> names.stream().anyMatch(name -> name.equals("*") || name.equalsIgnoreCase(standby)))
                .count();
        return present < (hasCount ? Integer.parseInt(counted.group(1)) : 1);
    }

    private static Optional<SettingDiff> changed(List<SettingDiff> edits, String key) {
        return edits.stream()
                .filter(edit -> edit.key().equals(key) && edit.changes())
                .findFirst();
    }
}
