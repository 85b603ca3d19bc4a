package dev.dbops.starter.view;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

public final class Text {
    private Text() {}

    /** Replaces control characters with spaces. Messages may quote database output or logs, whose escape codes a terminal would execute. */
    public static String plain(String text) {
        return text.replaceAll("\\p{Cc}+", " ");
    }

    /** Spells a leading operation name as an English verb, so that it can follow "to": "backup pg" becomes "back up pg". */
    public static String asVerb(String summary) {
        return summary.replaceFirst("^(switch|fail|back|roll)(over|up|out) ", "$1 $2 ");
    }

    /** Formats a table with one row for each item, under the comma-separated headings. */
    public static <T> String table(String headings, List<T> items, Function<T, List<String>> cells) {
        List<List<String>> rows = new ArrayList<>(List.of(List.of(headings.split(",", -1))));
        items.forEach(item -> rows.add(cells.apply(item)));
        int[] widths = new int[rows.get(0).size()];
        rows.forEach(row -> Arrays.setAll(
                widths, column -> Math.max(widths[column], row.get(column).length())));
        StringBuilder table = new StringBuilder();
        for (List<String> row : rows) {
            String line = IntStream.range(0, widths.length)
                    .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
                    .collect(joining("  "));
            table.append(plain(line).stripTrailing()).append('\n');
        }
        return table.toString();
    }

    static String lines(List<String> lines) {
        return lines.stream().map(line -> plain(line) + "\n").collect(joining());
    }
}
