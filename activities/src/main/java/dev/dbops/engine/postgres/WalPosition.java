package dev.dbops.engine.postgres;

import dev.dbops.cluster.DataPosition;
import dev.dbops.cluster.Quantities;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One server's position in the WAL, from position.sh.
 *
 * @param timeline 0 for a standby, or if the login failed; the LSN is then meaningless
 * @param forks for each earlier timeline, the LSN at which the current timeline's history forked from it
 * @param digests for each LSN, a digest of the WAL just before it on this timeline
 */
record WalPosition(
        String member,
        String systemIdentifier,
        long timeline,
        long lsn,
        Map<Long, Long> forks,
        Map<Long, String> digests) {
    private static final String LSN = "(\\p{XDigit}{1,8}/\\p{XDigit}{1,8})";
    private static final Pattern POSITION =
            Pattern.compile("(?m)^position (\\d+)(?: (\\p{XDigit}{8}) " + LSN + ")? *$");
    private static final Pattern LEFT = Pattern.compile("(?m)^left (\\d{1,10}) " + LSN + "$");

    private static final Pattern DIGEST = Pattern.compile("(?m)^digest " + LSN + " (\\p{XDigit}{8})$");

    static Optional<WalPosition> parse(String member, String output) {
        Map<Long, String> digests = new HashMap<>();
        DIGEST.matcher(output).results().forEach(line -> digests.put(lsn(line.group(1)), line.group(2)));
        Map<Long, Long> forks = new HashMap<>();
        LEFT.matcher(output).results().forEach(line -> forks.put(Long.parseLong(line.group(1)), lsn(line.group(2))));
        Matcher line = POSITION.matcher(output);
        if (!line.find()) {
            return Optional.empty();
        } else if (line.group(2) == null) {
            return Optional.of(new WalPosition(member, line.group(1), 0, 0, Map.of(), Map.of()));
        }
        long timeline = Long.parseLong(line.group(2), 16);
        return Optional.of(new WalPosition(member, line.group(1), timeline, lsn(line.group(3)), forks, digests));
    }

    static WalPosition of(DataPosition recorded) {
        long lsn = lsn(recorded.values().getOrDefault("lsn", "0/0"));
        String digest = recorded.values().get("digest");
        long timeline = Long.parseLong(recorded.values().getOrDefault("timeline", "0"));
        Map<Long, String> digests = digest == null ? Map.of() : Map.of(lsn, digest);
        return new WalPosition(recorded.member(), recorded.identity(), timeline, lsn, Map.of(), digests);
    }

    DataPosition toRecord() {
        Map<String, String> values = new TreeMap<>();
        if (isPrimary()) {
            values.put("timeline", String.valueOf(timeline));
            values.put("lsn", format(lsn));
            Optional.ofNullable(digests.get(lsn)).ifPresent(digest -> values.put("digest", digest));
        }
        return new DataPosition(member, systemIdentifier, values);
    }

    boolean isPrimary() {
        return timeline > 0;
    }

    /**
     * Describes the data that this server has lost since the earlier position, or returns empty if none. A higher LSN is not enough: the current
     * timeline may have forked before the earlier LSN.
     */
    Optional<String> lacks(WalPosition earlier) {
        if (!systemIdentifier.equals(earlier.systemIdentifier)) {
            return Optional.of(member + " holds another database: its system identifier is " + systemIdentifier
                    + ", and was " + earlier.systemIdentifier);
        } else if (!isPrimary() || !earlier.isPrimary()) {
            return Optional.empty();
        }
        String had = earlier.member + " had reached " + format(earlier.lsn) + " on timeline " + earlier.timeline;
        if (timeline < earlier.timeline
                || (timeline > earlier.timeline && !forks.isEmpty() && !forks.containsKey(earlier.timeline))) {
            return Optional.of(member + " has been rolled back: it is on timeline " + timeline
                    + ", which does not descend from where " + had);
        }
        if (timeline == earlier.timeline && lsn >= earlier.lsn && differsAt(earlier)) {
            return Optional.of(
                    member + " has been rolled back and written to since: its WAL is not what it was when " + had);
        }
        long shared = forks.getOrDefault(earlier.timeline, lsn);
        return shared >= earlier.lsn
                ? Optional.empty()
                : Optional.of(member + " has been rolled back: it lacks " + Quantities.formatBytes(earlier.lsn - shared)
                        + " of WAL, from " + format(shared) + " to where " + had);
    }

    /** Returns whether the WAL at the earlier LSN has changed, as it does when a server is restored from an old copy and then written to. */
    private boolean differsAt(WalPosition earlier) {
        String now = digests.get(earlier.lsn);
        String then = earlier.digests.get(earlier.lsn);
        return now != null && then != null && !now.equals(then);
    }

    /** Returns how many bytes of WAL a standby has replayed past the point where this server's timeline forked from the standby's. */
    long beyondFork(long standbysTimeline, long standbysLsn) {
        return Math.max(0, standbysLsn - forks.getOrDefault(standbysTimeline, standbysLsn));
    }

    private static long lsn(String text) {
        int slash = text.indexOf('/');
        return (Long.parseLong(text.substring(0, slash), 16) << 32) | Long.parseLong(text.substring(slash + 1), 16);
    }

    static String format(long lsn) {
        return String.format(Locale.ROOT, "%X/%X", lsn >>> 32, lsn & 0xFFFF_FFFFL);
    }
}
