package dev.dbops.cluster;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The range of database release series, such as 8.0 to 8.4, that can open the existing data files.
 *
 * @param highest the newest series in the range, or null if no upper limit is known
 * @param reason why the range is limited, and how to extend it
 * @param oneWayFrom the newest series that a member runs, if upgrading beyond it rewrites the files and cannot be rolled back
 */
public record Versions(
        Series lowest,
        @Nullable Series highest,
        String reason,
        @Nullable Series oneWayFrom) {
    /** Creates a version range within which every upgrade can be rolled back. */
    public Versions(Series lowest, @Nullable Series highest, String reason) {
        this(lowest, highest, reason, null);
    }
    /** Returns the range of all releases of one major version, for a database such as PostgreSQL whose minor versions are only patches. */
    public static Versions ofMajor(int major, String reason) {
        return new Versions(new Series(major, 0), new Series(major, Series.ANY_MINOR), reason);
    }

    /** A release series: the major and minor numbers of a version, such as 8.0. */
    public record Series(int major, int minor) implements Comparable<Series> {
        private static final int ANY_MINOR = 999;
        private static final Pattern MAJOR = Pattern.compile("[^@]*:v?(\\d{1,3})([-@][^/]*)?");
        private static final Pattern START = Pattern.compile("v?(\\d{1,3})\\.(\\d{1,3})(?!\\d)");

        public static Optional<Series> of(String version) {
            Matcher found = START.matcher(version);
            return found.lookingAt()
                    ? Optional.of(new Series(Integer.parseInt(found.group(1)), Integer.parseInt(found.group(2))))
                    : Optional.empty();
        }

        /** Returns the first version number found in a program's output, or empty if none. */
        public static Optional<Series> in(String text) {
            return START.matcher(text).results().findFirst().flatMap(found -> of(found.group()));
        }

        /** Returns the major version from an image tag that has no minor version, such as 17 or 17-alpine; empty for any other tag. */
        static Optional<Integer> majorOfImage(String image) {
            Matcher found = MAJOR.matcher(image);
            return found.matches() ? Optional.of(Integer.parseInt(found.group(1))) : Optional.empty();
        }

        /** Returns the major.minor version in the image's tag, or empty for a tag that has none, such as latest or 8. */
        public static Optional<Series> ofImage(String image) {
            String name = image.replaceAll("@.*", "").replaceAll(".*/", "");
            return name.contains(":") ? of(name.substring(name.indexOf(':') + 1)) : Optional.empty();
        }

        @Override
        public int compareTo(Series other) {
            return major == other.major ? Integer.compare(minor, other.minor) : Integer.compare(major, other.major);
        }

        @Override
        public String toString() {
            return major + "." + minor;
        }
    }

    public boolean include(Series series) {
        return series.compareTo(lowest) >= 0 && (highest == null || series.compareTo(highest) <= 0);
    }

    /** Returns whether the image's tags look like database versions. They do not if the running image's tag is a version that could not open the data. */
    private boolean areTagsOf(String present) {
        return Series.ofImage(present)
                .map(this::include)
                .or(() -> Series.majorOfImage(present).map(this::includeMajor))
                .orElse(true);
    }

    /** Returns the major version in a tag such as 17 if it cannot open the data files. Empty if the repository changes, as 17 may be a build number. */
    public Optional<Integer> excludedMajor(String present, String image) {
        return Series.majorOfImage(image)
                .filter(major -> !includeMajor(major)
                        && areTagsOf(present)
                        && untagged(present).equals(untagged(image)));
    }

    private boolean includeMajor(int major) {
        return major >= lowest.major() && (highest == null || major <= highest.major());
    }

    private static String untagged(String image) {
        return image.replaceAll("@.*|:[^/]*$", "");
    }

    public String explain() {
        boolean oneMajor = lowest.minor() == 0 && new Series(lowest.major(), Series.ANY_MINOR).equals(highest);
        String range = "versions from " + lowest + (highest == null ? " on" : " to " + highest);
        return "only " + (oneMajor ? "version " + lowest.major() : range) + " can open the data, because " + reason;
    }
}
