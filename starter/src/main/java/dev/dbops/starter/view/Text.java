package dev.dbops.starter.view;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lines and tables. */
public final class Text {
    private Text() {}

    /** Replaces control characters, which a terminal would interpret: messages quote databases and logs. */
    public static String plain(String text) {
        return text.replaceAll("\\p{Cc}+", " ");
    }

    /** One row for each item, under the comma-separated headings. */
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
