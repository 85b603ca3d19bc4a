package dev.dbops.engine.mysql;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Versions;
import dev.dbops.cluster.Versions.Series;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A release of MySQL or MariaDB, and which others can open its files. */
record ServerVersion(boolean mariaDb, Series series, int patch) {
    /** MariaDB 11 has no mysqld, and an entry point would want a volume. */
    static final List<String> COMMAND =
            List.of("sh", "-c", "exec \"$(command -v mariadbd || command -v mysqld)\" --version");

    private static final Pattern NUMBER = Pattern.compile("(?:^|Ver )(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})(.*)");
    private static final List<Series> LONG_TERM =
            List.of(new Series(5, 7), new Series(8, 0), new Series(8, 4), new Series(9, 7));

    /** The first to which a later patch release can go back. */
    private static final int FIRST_DOWNGRADE = 8_00_34;

    private static final int FIRST_VALIDATE_CONFIG = 8_00_16;

    /** From the variable {@code version}, or from what {@link #COMMAND} prints. */
    static Optional<ServerVersion> of(String text) {
        Matcher found = NUMBER.matcher(text);
        return found.find()
                ? Optional.of(new ServerVersion(
                        found.group(4).contains("MariaDB"),
                        new Series(Integer.parseInt(found.group(1)), Integer.parseInt(found.group(2))),
                        Integer.parseInt(found.group(3))))
                : Optional.empty();
    }

    /** Orders versions: 80029 for 8.0.29. */
    int release() {
        return series.major() * 10_000 + series.minor() * 100 + patch;
    }

    /** Any other would take --validate-config for a start. */
    boolean validatesConfig() {
        return !mariaDb && release() >= FIRST_VALIDATE_CONFIG;
    }

    /** No member can go back, and the oldest may not pass over a long-term series. */
    static Optional<Versions> opening(List<ServerVersion> running) {
        Comparator<ServerVersion> byRelease = Comparator.comparingInt(ServerVersion::release);
        return running.stream().max(byRelease).map(newest -> {
            Series oldest = running.stream().min(byRelease).orElseThrow().series();
            return newest.mariaDb
                    ? new Versions(
                            newest.series,
                            null,
                            "it is of MariaDB " + newest.series + ", which does not go back",
                            newest.series)
                    : new Versions(
                            newest.series,
                            LONG_TERM.stream()
                                    .filter(lasting -> lasting.compareTo(oldest) > 0)
                                    .findFirst()
                                    .orElse(null),
                            "it is of MySQL " + newest.series
                                    + ", which neither goes back nor passes over a long-term release",
                            newest.series);
        });
    }

    /** What the series alone does not show. */
    Optional<Hazard> hazardOfMovingTo(ServerVersion next) {
        if (mariaDb != next.mariaDb) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                    "the data is of " + this + ", and the image has " + next + ", which keeps other files",
                    "dump the data and load it into a new server"));
        }
        boolean goesBack = !mariaDb && series.equals(next.series) && next.patch < patch;
        boolean allowed = LONG_TERM.contains(series) && (series.major() < 8 || next.release() >= FIRST_DOWNGRADE);
        return Optional.of(HazardCode.DATA_LOSS.of(
                        "the image has " + next + ", which cannot open the files of " + this,
                        "choose a later patch release"))
                .filter(hazard -> goesBack && !allowed);
    }

    @Override
    public String toString() {
        return (mariaDb ? "MariaDB " : "MySQL ") + series + "." + patch;
    }
}
