package dev.dbops.engine.sentinel;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How many keys INFO counts, in all databases.
 *
 * @param expiring those with a TTL
 * @param databases how many the server needs for them
 */
record Keyspace(long keys, long expiring, int databases) {
    private static final Pattern LINE = Pattern.compile("db(\\d{1,9}):keys=(\\d{1,18}),expires=(\\d{1,18})");

    static Keyspace of(Fields info) {
        List<Matcher> lines = info.byName().entrySet().stream()
                .map(field -> LINE.matcher(field.getKey() + ":" + field.getValue()))
                .filter(Matcher::lookingAt)
                .toList();
        return new Keyspace(
                lines.stream().mapToLong(line -> Long.parseLong(line.group(2))).sum(),
                lines.stream().mapToLong(line -> Long.parseLong(line.group(3))).sum(),
                lines.stream()
                        .mapToInt(line -> Integer.parseInt(line.group(1)) + 1)
                        .max()
                        .orElse(0));
    }
}
