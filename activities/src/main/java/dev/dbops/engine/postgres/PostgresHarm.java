package dev.dbops.engine.postgres;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.configuration.SettingDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Values that PostgreSQL takes without complaint, and that stop writes or lose them. */
final class PostgresHarm {
    static final String COMMITS_HANG =
            "synchronous_standby_names asks for standbys that are not streaming, and commits wait for them";

    private static final String STANDBY_NAMES = "synchronous_standby_names";
    private static final String COMMIT = "synchronous_commit";
    private static final Pattern COUNTED = Pattern.compile("(?is)(?:(?:first|any)\\s+)?(\\d{1,9})\\s*\\((.*)\\)");

    private record Switch(String name, boolean harmfulValue, HazardCode code, String harm) {}

    private static final List<Switch> SWITCHES = List.of(
            new Switch(
                    "default_transaction_read_only", true, HazardCode.BLOCKS_WRITES, "makes every session read-only"),
            new Switch(
                    "transaction_read_only", true, HazardCode.BLOCKS_WRITES, "is meant to make transactions read-only"),
            new Switch(
                    "fsync",
                    false,
                    HazardCode.DATA_LOSS,
                    "lets a crash of the node lose commits and corrupt the database"),
            new Switch(
                    "zero_damaged_pages",
                    true,
                    HazardCode.DATA_LOSS,
                    "erases the rows of any damaged page that is read"));

    private PostgresHarm() {}

    /** @param primary asked only where an edit needs it */
    static List<Hazard> of(List<SettingDiff> edits, Supplier<Optional<PostgresLogin.Session>> primary) {
        List<Hazard> hazards = new ArrayList<>();
        for (Switch each : SWITCHES) {
            changed(edits, each.name())
                    .flatMap(SettingDiff::wanted)
                    .flatMap(PostgresValues::bool)
                    .filter(value -> value == each.harmfulValue())
                    .ifPresent(value -> hazards.add(each.code()
                            .of(each.name() + "=" + (value ? "on " : "off ") + each.harm(), "leave it as it is")));
        }
        Optional<String> names =
                changed(edits, STANDBY_NAMES).map(edit -> edit.wanted().orElse(""));
        Optional<String> commit =
                changed(edits, COMMIT).map(edit -> edit.wanted().orElse("on"));
        if (names.isPresent() || commit.isPresent()) {
            primary.get()
                    .filter(now -> !now.inRecovery())
                    .filter(now -> commitsHang(
                            names.orElse(now.standbyNames()), commit.orElse(now.synchronousCommit()), now.standbys()))
                    .ifPresent(now -> hazards.add(HazardCode.BLOCKS_WRITES.of(
                            "with these values, " + COMMITS_HANG, "name standbys that pg_stat_replication lists")));
        }
        return hazards;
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
