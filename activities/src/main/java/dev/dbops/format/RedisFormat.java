package dev.dbops.format;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.dbops.format.RedisWords.Word;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The redis.conf format. For a directive that can repeat with different first arguments, the key includes that argument, as in
 * {@code client-output-buffer-limit pubsub}. All {@code save} lines together form one value.
 */
final class RedisFormat extends LineFormat {
    private static final Set<String> WITH_SUBJECT =
            Set.of("client-output-buffer-limit", "rename-command", "user", "loadmodule", "include", "sentinel");
    private static final Set<String> SEVERAL_WORDS = Set.of(
            "save",
            "bind",
            "replicaof",
            "oom-score-adj-values",
            "shutdown-on-sigint",
            "shutdown-on-sigterm",
            "latency-tracking-info-percentiles");
    private static final String SAVE = "save";

    @Override
    public String identify(String text, String key) {
        return identity(words(key));
    }

    private static String identity(List<String> key) {
        if (key.isEmpty()) {
            return "";
        }
        List<String> words = new ArrayList<>(key);
        words.set(0, modern(key.get(0)));
        if (words.size() > 1 && words.get(0).equals("client-output-buffer-limit")) {
            words.set(1, modern(key.get(1)));
        }
        return String.join(" ", words);
    }

    private static String modern(String name) {
        return name.toLowerCase(Locale.ROOT).replace("slave", "replica").replace("ziplist", "listpack");
    }

    /** Returns how many words of a redis.conf line form its key: three for "sentinel monitor mymaster", two for "user app", and usually one. */
    private static int keyLength(List<String> line) {
        String directive = modern(line.get(0));
        if (directive.equals("sentinel") && line.size() > 3) {
            return 3;
        }
        return WITH_SUBJECT.contains(directive) && line.size() > 1 ? 2 : 1;
    }

    @Override
    List<Entry> entries(String text) {
        List<Entry> entries = new ArrayList<>();
        for (Lines.Line line : Lines.withContent(text)) {
            List<Word> words = RedisWords.split(line.text());
            if (words.isEmpty()) {
                throw new FormatException("line " + Lines.number(text, line.start()) + " has unbalanced quotes");
            }
            List<String> texts = words.stream().map(Word::text).toList();
            int length = keyLength(texts);
            int end = line.start() + words.get(words.size() - 1).end();
            int start = length < words.size() ? line.start() + words.get(length).start() : end;
            String value = String.join(" ", texts.subList(length, texts.size()));
            entries.add(new Entry(identity(texts.subList(0, length)), value, line.start(), start, end));
        }
        return entries;
    }

    @Override
    public Map<String, String> read(String text) {
        Map<String, String> settings = new LinkedHashMap<>();
        for (Entry entry : entries(text)) {
            boolean addsUp = entry.identity().equals(SAVE) && !entry.value().isEmpty();
            settings.merge(entry.identity(), entry.value(), (old, next) -> addsUp ? (old + " " + next).strip() : next);
        }
        return settings;
    }

    @Override
    public String normalize(String key, String value) {
        return takesSeveralWords(key) ? String.join(" ", words(value)) : value;
    }

    @Override
    public String set(String text, String key, String value) {
        requireName(key, "[\\w.-]+( [\\p{Graph}&&[^\"'\\\\]]+){0,2}");
        if (WITH_SUBJECT.contains(modern(key))) {
            throw new FormatException(
                    key + " can appear several times: name which one, as in '" + key + " NAME=VALUE'");
        }
        if (takesSeveralWords(key)) {
            Lines.requireOneLine(key, value);
        }
        return identify(text, key).equals(SAVE) ? setSavePoints(text, key, words(value)) : super.set(text, key, value);
    }

    /** Writes one line per save point, since Redis before 7 ignores a line with several. */
    private String setSavePoints(String text, String key, List<String> numbers) {
        if (numbers.size() % 2 != 0 || !numbers.stream().allMatch(number -> number.matches("\\d+"))) {
            throw new FormatException(
                    "the Redis setting save takes pairs of seconds and changes, as in '3600 1 300 100', or an empty value");
        }
        List<String> points = new ArrayList<>();
        for (int i = 0; i < numbers.size(); i += 2) {
            points.add(numbers.get(i) + " " + numbers.get(i + 1));
        }
        String lines = points.isEmpty() ? "\"\"" : String.join(Lines.separator(text) + key + " ", points);
        List<Entry> old = entriesFor(text, key);
        if (old.isEmpty()) {
            return Lines.append(text, key + " " + lines);
        }
        return remove(old.get(old.size() - 1).replaceValue(text, lines), old.subList(0, old.size() - 1));
    }

    @Override
    String replace(String text, Entry entry, String key, String value) {
        String old = entry.written(text);
        if (!takesSeveralWords(key) && old.startsWith("'") && value.matches("[^'\\\\\\p{Cntrl}]*")) {
            return entry.replaceValue(text, "'" + value + "'");
        }
        String written = !takesSeveralWords(key) && old.startsWith("\"") ? RedisWords.quote(value) : encode(key, value);
        return entry.replaceValue(text, old.isEmpty() ? " " + written : written);
    }

    @Override
    String add(String text, String key, String value) {
        return Lines.append(text, key + " " + encode(key, value));
    }

    private static String encode(String key, String value) {
        List<String> words = takesSeveralWords(key) ? words(value) : List.of(value);
        return words.isEmpty()
                ? "\"\""
                : words.stream().map(RedisWords::quoteIfNeeded).collect(Collectors.joining(" "));
    }

    private static boolean takesSeveralWords(String key) {
        String directive = modern(key.split(" ", -1)[0]);
        return SEVERAL_WORDS.contains(directive) || WITH_SUBJECT.contains(directive);
    }

    private static List<String> words(String text) {
        return Splitter.onPattern("\\s+").omitEmptyStrings().splitToList(text);
    }

    /** Splits a client-output-buffer-limit value that lists several client classes, each with three limits, into one setting per class. */
    @Override
    public List<Map.Entry<String, String>> parts(String key, String value) {
        List<String> words = List.of(value.strip().split("\\s+", -1));
        return key.equalsIgnoreCase("client-output-buffer-limit") && words.size() % 4 == 0
                ? Lists.partition(words, 4).stream()
                        .map(part -> Map.entry(key + " " + part.get(0), String.join(" ", part.subList(1, 4))))
                        .toList()
                : List.of(Map.entry(key, value));
    }
}
