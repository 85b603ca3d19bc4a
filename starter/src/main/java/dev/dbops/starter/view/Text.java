package dev.dbops.starter.view;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** Lines and tables. */
public final class Text {
    private Text() {}

    /** One line, with nothing that a terminal would obey: messages quote databases and logs. */
    public static String plain(String text) {
        return text.replaceAll("\\p{Cc}+", " ");
    }

    public static String table(List<List<String>> rows) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        StringBuilder table = new StringBuilder();
        for (List<String> row : rows) {
            String line = IntStream.range(0, widths.length)
                    .mapToObj(column -> row.get(column)
                            + " ".repeat(widths[column] - row.get(column).length()))
                    .collect(joining("  "));
            table.append(plain(line).stripTrailing()).append('\n');
        }
        return table.toString();
    }
}
