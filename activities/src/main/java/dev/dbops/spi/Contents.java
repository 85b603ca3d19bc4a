package dev.dbops.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.dbops.cluster.Names;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The databases, tables and indexes of a server. It holds names and counts, but no rows.
 *
 * @param rows the number of rows of each table; 0 for anything else, and if it is unknown
 * @param counters the value of each sequence or AUTO_INCREMENT, which shows how old the data is
 */
public record Contents(Map<Item, Long> rows, Map<Item, Long> counters) {
    private static final Pattern LINE =
            Pattern.compile("dbops-(item|counter)\\s(\\p{XDigit}+),(\\p{XDigit}*),(\\p{XDigit}*),(\\d{1,18})\\b");
    private static final int MOST_NAMED = 3;

    /** Rows may have come and gone while the backup ran, although the counts before and after it are equal. */
    private static final int ROWS_EXCUSED = 10;

    /** A database, or a table in it, or an index or trigger of that table. The parts that do not apply are empty. */
    public record Item(String database, String table, String index) {
        boolean isTable() {
            return !table.isEmpty() && index.isEmpty();
        }

        /** Users choose these names, so a message shows only their plain characters. */
        @Override
        public String toString() {
            String name = table.isEmpty() ? database : database + "." + table;
            return Ascii.truncate((index.isEmpty() ? name : index + " of " + name), 150, "...")
                    .replaceAll("[^\\p{L}\\p{N} _.$-]", "?");
        }
    }

    /** Reads the lines that a script printed: "dbops-item" or "dbops-counter", then the database, table and index in hexadecimal, and a number. */
    public static Contents parse(String output) {
        Map<Item, Long> rows = new LinkedHashMap<>();
        Map<Item, Long> counters = new LinkedHashMap<>();
        LINE.matcher(output)
                .results()
                .forEach(line -> (line.group(1).equals("item") ? rows : counters)
                        .merge(
                                new Item(decode(line.group(2)), decode(line.group(3)), decode(line.group(4))),
                                Long.parseLong(line.group(5)),
                                Math::max));
        return new Contents(rows, counters);
    }

    /** Returns the text that {@link #parse} reads. */
    public String format() {
        return format("item", rows) + format("counter", counters);
    }

    private static String format(String kind, Map<Item, Long> numbers) {
        return numbers.entrySet().stream()
                .map(each -> "dbops-" + kind + " " + encode(each.getKey().database()) + ","
                        + encode(each.getKey().table()) + ","
                        + encode(each.getKey().index()) + "," + each.getValue() + "\n")
                .collect(Collectors.joining());
    }

    public int databases() {
        return (int)
                rows.keySet().stream().filter(item -> item.table().isEmpty()).count();
    }

    public int tables() {
        return (int) rows.keySet().stream().filter(Item::isTable).count();
    }

    /**
     * Returns what a backup that was taken between this reading and a later one must hold: what both have, and a number of rows that allows for
     * as much change as was seen.
     */
    public Contents throughout(Contents later) {
        Map<Item, Long> both = new LinkedHashMap<>();
        rows.forEach((item, before) -> {
            Long after = later.rows.get(item);
            if (after != null) {
                long fewer = Math.min(before, after);
                both.put(item, Math.max(Math.min(fewer, 1), fewer - Math.abs(after - before)));
            }
        });
        Map<Item, Long> lowest = new LinkedHashMap<>();
        counters.forEach((item, before) -> lowest.put(item, Math.min(before, later.counters.getOrDefault(item, 0L))));
        return new Contents(both, lowest);
    }

    /** Returns what an earlier backup can be expected to hold, given that the tables may have doubled since. */
    public Contents earlier() {
        return new Contents(Maps.transformValues(rows, count -> (count + 1) / 2), Map.of());
    }

    /** Leaves out the databases and tables that match a pattern such as "scratch" or "app.public.log_*". */
    public Contents without(List<String> patterns) {
        List<Pattern> globs = patterns.stream()
                .map(glob -> Pattern.compile(
                        Stream.of(glob.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*")),
                        Pattern.DOTALL))
                .toList();
        Predicate<Item> kept = item -> globs.stream()
                .noneMatch(glob -> glob.matcher(item.database()).matches()
                        || glob.matcher(item.database() + "." + item.table()).matches());
        return new Contents(Maps.filterKeys(rows, kept::test), Maps.filterKeys(counters, kept::test));
    }

    /** Names the counters that are further behind in the copy than they were before the backup began, or returns empty if none is. */
    public Optional<String> aheadOf(Contents copy) {
        List<String> behind = counters.entrySet().stream()
                .filter(each -> copy.counters.getOrDefault(each.getKey(), Long.MAX_VALUE) < each.getValue())
                .map(each -> each.getKey().toString())
                .toList();
        return behind.isEmpty() ? Optional.empty() : Optional.of(some(behind));
    }

    /** Describes what the copy lacks of these contents, or returns empty if nothing. */
    public Optional<String> missingFrom(Contents copy) {
        Map<String, List<String>> lacks = new LinkedHashMap<>();
        Stream.of("the databases", "the tables", "rows in", "the indexes or triggers")
                .forEach(kind -> lacks.put(kind, new ArrayList<>()));
        rows.forEach((item, expected) -> {
            Long found = copy.rows.get(item);
            Item parent = new Item(item.database(), item.index().isEmpty() ? "" : item.table(), "");
            if (found == null && (item.table().isEmpty() || copy.rows.containsKey(parent))) {
                String kind = item.table().isEmpty()
                        ? "the databases"
                        : item.isTable() ? "the tables" : "the indexes or triggers";
                Objects.requireNonNull(lacks.get(kind)).add(item.toString());
            } else if (found != null && expected > 0 && (found == 0 || found < expected - ROWS_EXCUSED)) {
                Objects.requireNonNull(lacks.get("rows in"))
                        .add(item + " (" + found + " of at least " + expected + ")");
            }
        });
        return lacks.entrySet().stream()
                .filter(each -> !each.getValue().isEmpty())
                .map(each -> each.getKey() + " " + some(each.getValue()))
                .reduce((first, second) -> first + "; " + second);
    }

    private static String some(List<String> names) {
        return Names.list(names.stream().limit(MOST_NAMED).toList())
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }

    private static String decode(String hex) {
        return new String(HexFormat.of().parseHex(hex), UTF_8);
    }

    private static String encode(String name) {
        return HexFormat.of().formatHex(name.getBytes(UTF_8));
    }
}
