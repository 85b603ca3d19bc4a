package dev.dbops.engine.mysql;

import com.google.common.collect.ImmutableSortedSet;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Versions;
import dev.dbops.cluster.Versions.Series;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A MySQL or MariaDB version, and the rules for which other versions can open its files. */
record ServerVersion(boolean mariaDb, Series series, int patch) {
    /** The command that prints an image's version. MariaDB 11 has no mysqld. The entrypoint is bypassed, because it needs a volume. */
    static final List<String> COMMAND =
            List.of("sh", "-c", "exec \"$(command -v mariadbd || command -v mysqld)\" --version");

    private static final Pattern NUMBER = Pattern.compile("(?:^|Ver )(\\d{1,3})\\.(\\d{1,3})\\.(\\d{1,3})(.*)");
    private static final ImmutableSortedSet<Series> LONG_TERM =
            ImmutableSortedSet.of(new Series(5, 7), new Series(8, 0), new Series(8, 4), new Series(9, 7));

    /** 8.0.34 is the oldest MySQL version to which a later patch release can be downgraded. */
    private static final int FIRST_DOWNGRADE = 8_00_34;

    private static final int FIRST_VALIDATE_CONFIG = 8_00_16;
    private static final int FIRST_MARIADB = 10_05_00;

    /** Parses the value of MySQL's {@code version} variable, or the output of mysqld --version. */
    static Optional<ServerVersion> of(String text) {
        Matcher found = NUMBER.matcher(text);
        if (!found.find()) {
            return Optional.empty();
        }
        Series series = new Series(Integer.parseInt(found.group(1)), Integer.parseInt(found.group(2)));
        return Optional.of(
                new ServerVersion(found.group(4).contains("MariaDB"), series, Integer.parseInt(found.group(3))));
    }

    /** Returns the version as a number that sorts correctly, such as 80029 for 8.0.29. */
    int release() {
        return series.major() * 10_000 + series.minor() * 100 + patch;
    }

    /** Whether this version can check its options without starting. Older versions of MySQL would start the server instead. */
    boolean validatesConfig() {
        return release() >= (mariaDb ? FIRST_MARIADB : FIRST_VALIDATE_CONFIG);
    }

    /** Returns the versions that can open the data: no member may be downgraded, and the oldest member may not skip an LTS release. */
    static Optional<Versions> opening(List<ServerVersion> running) {
        Comparator<ServerVersion> byRelease = Comparator.comparingInt(ServerVersion::release);
        if (running.isEmpty()) {
            return Optional.empty();
        }
        ServerVersion newest = Collections.max(running, byRelease);
        Series oldest = Collections.min(running, byRelease).series();
        Series nextLts = LONG_TERM.higher(oldest);
        String rule = newest.mariaDb
                ? "the data is from MariaDB " + newest.series + ", which cannot be downgraded"
                : "the data is from MySQL " + newest.series + ", which cannot be downgraded or skip an LTS release";
        return Optional.of(new Versions(newest.series, newest.mariaDb ? null : nextLts, rule, newest.series));
    }

    /** Returns a hazard if the new image switches between MySQL and MariaDB, or is an unsupported downgrade to an earlier patch release. */
    Optional<Hazard> hazardOfMovingTo(ServerVersion next) {
        if (mariaDb != next.mariaDb) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                    "the data is from " + this + ", and the image has " + next + ", which uses a different file format",
                    "dump the data and load it into a new server"));
        }
        boolean goesBack = !mariaDb && series.equals(next.series) && next.patch < patch;
        boolean allowed = LONG_TERM.contains(series) && (series.major() < 8 || next.release() >= FIRST_DOWNGRADE);
        String why = "the image has " + next + ", which cannot open the files of " + this;
        return goesBack && !allowed
                ? Optional.of(HazardCode.DATA_LOSS.of(why, "choose a later patch release"))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return (mariaDb ? "MariaDB " : "MySQL ") + series + "." + patch;
    }
}
