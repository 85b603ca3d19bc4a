package dev.dbops.engine.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A set of MySQL GTIDs, stored as ranges of transaction numbers for each source UUID (or UUID:tag). */
record GtidSet(Map<String, RangeSet<Long>> bySource) {
    private static final int LONGEST_TEXT = 300;
    private static final Pattern INTERVAL = Pattern.compile("(\\d+)(?:-(\\d+))?");

    /** Parses GTID sets in MySQL's text format, and returns their union. */
    static GtidSet of(String... sets) {
        Map<String, RangeSet<Long>> bySource = new HashMap<>();
        for (String entry : String.join(",", sets).toLowerCase(Locale.ROOT).split(",", -1)) {
            List<String> parts = List.of(entry.strip().split(":", -1));
            String source = parts.get(0);
            for (String part : parts.subList(1, parts.size())) {
                Matcher interval = INTERVAL.matcher(part);
                if (interval.matches()) {
                    long last = Long.parseLong(requireNonNullElse(interval.group(2), interval.group(1)));
                    bySource.computeIfAbsent(source, absent -> TreeRangeSet.create())
                            .add(Range.closedOpen(Long.parseLong(interval.group(1)), last + 1));
                } else {
                    source = parts.get(0) + ":" + part;
                }
            }
        }
        return new GtidSet(bySource);
    }

    boolean includes(GtidSet other) {
        return other.without(this).isEmpty();
    }

    boolean isEmpty() {
        return bySource.isEmpty();
    }

    GtidSet without(GtidSet other) {
        Map<String, RangeSet<Long>> rest = new HashMap<>();
        bySource.forEach((source, numbers) -> {
            RangeSet<Long> theirs = other.bySource.getOrDefault(source, ImmutableRangeSet.of());
            rest.put(source, ImmutableRangeSet.copyOf(numbers).difference(theirs));
        });
        rest.values().removeIf(RangeSet::isEmpty);
        return new GtidSet(rest);
    }

    /** Returns the GTIDs with this source UUID. A server uses its own UUID only for transactions that it commits outside a group. */
    GtidSet from(String uuid) {
        Map<String, RangeSet<Long>> own = new HashMap<>(bySource);
        own.keySet().removeIf(source -> !(source + ":").startsWith(uuid + ":"));
        return new GtidSet(own);
    }

    long count() {
        return bySource.values().stream()
                .flatMap(numbers -> numbers.asRanges().stream())
                .mapToLong(range -> range.upperEndpoint() - range.lowerEndpoint())
                .sum();
    }

    /** Describes the set for a message, such as "2 transactions (UUID:4-5)". */
    String describe() {
        String text = toString();
        return count() + (count() == 1 ? " transaction (" : " transactions (")
                + (text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text) + ")";
    }

    @Override
    public String toString() {
        List<String> sources = new ArrayList<>();
        bySource.forEach((source, numbers) -> sources.add(
                source + numbers.asRanges().stream().map(GtidSet::interval).collect(joining())));
        return sources.stream().sorted().collect(joining(","));
    }

    private static String interval(Range<Long> range) {
        long last = range.upperEndpoint() - 1;
        return ":" + range.lowerEndpoint() + (range.lowerEndpoint() == last ? "" : "-" + last);
    }
}
