package dev.dbops.engine.postgres;

import dev.dbops.cluster.Amounts;
import dev.dbops.cluster.DataPosition;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One server's answer to position.sh.
 *
 * @param timeline 0 for a standby, or a server that could not be logged in to; its LSN then says nothing
 * @param left by each earlier timeline, the LSN at which the present one's history left it
 */
record WalPosition(String member, String systemIdentifier, long timeline, long lsn, Map<Long, Long> left) {
    private static final String LSN = "(\\p{XDigit}{1,8}/\\p{XDigit}{1,8})";
    private static final Pattern POSITION =
            Pattern.compile("(?m)^position (\\d+)(?: (\\p{XDigit}{8}) " + LSN + ")? *$");
    private static final Pattern LEFT = Pattern.compile("(?m)^left (\\d{1,10}) " + LSN + "$");

    static Optional<WalPosition> parse(String member, String output) {
        Map<Long, Long> left = new HashMap<>();
        LEFT.matcher(output).results().forEach(line -> left.put(Long.parseLong(line.group(1)), lsn(line.group(2))));
        return POSITION.matcher(output)
                .results()
                .findFirst()
                .map(line -> line.group(2) == null
                        ? new WalPosition(member, line.group(1), 0, 0, Map.of())
                        : new WalPosition(
                                member, line.group(1), Long.parseLong(line.group(2), 16), lsn(line.group(3)), left));
    }

    static WalPosition of(DataPosition recorded) {
        return new WalPosition(
                recorded.member(),
                recorded.identity(),
                Long.parseLong(recorded.values().getOrDefault("timeline", "0")),
                lsn(recorded.values().getOrDefault("lsn", "0/0")),
                Map.of());
    }

    DataPosition toRecord() {
        return new DataPosition(
                member,
                systemIdentifier,
                isPrimary() ? Map.of("timeline", String.valueOf(timeline), "lsn", format(lsn)) : Map.of());
    }

    boolean isPrimary() {
        return timeline > 0;
    }

    /** What this server lacks of the earlier one's data. A higher LSN proves nothing on a timeline that forked before the earlier one. */
    Optional<String> lacks(WalPosition earlier) {
        if (!systemIdentifier.equals(earlier.systemIdentifier)) {
            return Optional.of(member + " holds another database: its system identifier is " + systemIdentifier
                    + ", and was " + earlier.systemIdentifier);
        } else if (!isPrimary() || !earlier.isPrimary()) {
            return Optional.empty();
        }
        String had = earlier.member + " had reached " + format(earlier.lsn) + " on timeline " + earlier.timeline;
        if (timeline < earlier.timeline
                || (timeline > earlier.timeline && !left.isEmpty() && !left.containsKey(earlier.timeline))) {
            return Optional.of(member + " has been rolled back: it is on timeline " + timeline
                    + ", which does not descend from where " + had);
        }
        long shared = left.getOrDefault(earlier.timeline, lsn);
        return shared >= earlier.lsn
                ? Optional.empty()
                : Optional.of(member + " has been rolled back: it lacks " + Amounts.formatBytes(earlier.lsn - shared)
                        + " of WAL, from " + format(shared) + " to where " + had);
    }

    /** How much WAL a standby has replayed on a timeline after this server's history left it. */
    long beyondFork(long standbysTimeline, long standbysLsn) {
        return Math.max(0, standbysLsn - left.getOrDefault(standbysTimeline, standbysLsn));
    }

    private static long lsn(String text) {
        int slash = text.indexOf('/');
        return (Long.parseLong(text.substring(0, slash), 16) << 32) | Long.parseLong(text.substring(slash + 1), 16);
    }

    private static String format(long lsn) {
        return String.format(Locale.ROOT, "%X/%X", lsn >>> 32, lsn & 0xFFFF_FFFFL);
    }
}
