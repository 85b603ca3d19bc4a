package dev.dbops.engine.mysql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A set of GTIDs: for each source, with its tag if it has one, the numbers of its transactions. */
record Transactions(Map<String, RangeSet<Long>> bySource) {
    private static final Pattern INTERVAL = Pattern.compile("(\\d+)(?:-(\\d+))?");

    /** The union of sets as MySQL prints them. */
    static Transactions of(String... sets) {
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
        return new Transactions(bySource);
    }

    boolean includes(Transactions other) {
        return other.bySource.entrySet().stream()
                .allMatch(entry -> bySource.getOrDefault(entry.getKey(), ImmutableRangeSet.of())
                        .enclosesAll(entry.getValue()));
    }
}
