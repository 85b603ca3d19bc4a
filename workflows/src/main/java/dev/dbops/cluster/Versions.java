package dev.dbops.cluster;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The release series, such as 8.0, whose servers can open a database's files as they are.
 *
 * @param highest null where no limit is known
 * @param reason what sets the limits, and how to move them
 * @param oneWayFrom the newest series that a member runs, where a later one rewrites the files so that this one cannot open them
 */
public record Versions(
        Series lowest,
        @Nullable Series highest,
        String reason,
        @Nullable Series oneWayFrom) {
    /** Limits within which an upgrade can be taken back. */
    public Versions(Series lowest, @Nullable Series highest, String reason) {
        this(lowest, highest, reason, null);
    }
    /** The first two numbers of a version. */
    public record Series(int major, int minor) implements Comparable<Series> {
        private static final Pattern START = Pattern.compile("v?(\\d{1,3})\\.(\\d{1,3})(?!\\d)");

        public static Optional<Series> of(String version) {
            Matcher found = START.matcher(version);
            return found.lookingAt()
                    ? Optional.of(new Series(Integer.parseInt(found.group(1)), Integer.parseInt(found.group(2))))
                    : Optional.empty();
        }

        /** Empty for a tag such as latest or 8, which does not say. */
        public static Optional<Series> ofImage(String image) {
            String name = image.replaceAll("@.*", "").replaceAll(".*/", "");
            return name.contains(":") ? of(name.substring(name.indexOf(':') + 1)) : Optional.empty();
        }

        @Override
        public int compareTo(Series other) {
            return Comparator.comparingInt(Series::major)
                    .thenComparingInt(Series::minor)
                    .compare(this, other);
        }

        @Override
        public String toString() {
            return major + "." + minor;
        }
    }

    public boolean include(Series series) {
        return series.compareTo(lowest) >= 0 && (highest == null || series.compareTo(highest) <= 0);
    }

    public String explain() {
        return "only versions from " + lowest + (highest == null ? " on" : " to " + highest)
                + " can open the data, because " + reason;
    }
}
