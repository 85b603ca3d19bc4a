package dev.dbops.format;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import dev.dbops.format.Format.Entry;
import dev.dbops.format.TreeFormat.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** TOML. Jackson parses the values, and {@link TomlScanner} finds their positions. A quoted value stays quoted when it is changed. */
final class TomlFormat implements Format {
    private static final TomlMapper TOML = TomlMapper.builder()
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();
    private static final String LITERAL = "true|false|[+-]?(0|[1-9](_?\\d)*)(\\.\\d+)?([eE][+-]?\\d+)?"
            + "|\\d{4}-\\d\\d-\\d\\d(T\\d\\d:\\d\\d:\\d\\d(Z|[+-]\\d\\d:\\d\\d)?)?";

    @Override
    public Map<String, String> read(String text) {
        Map<String, String> settings = new LinkedHashMap<>();
        flatten(tree(text), "", settings);
        // Keep numbers as written in the file, so that 1_000 or 1e3 reads back exactly as it was set.
        for (Entry entry : new TomlScanner(text).entries()) {
            if (entry.written(text).matches(LITERAL)) {
                settings.replace(entry.identity(), entry.written(text));
            }
        }
        return settings;
    }

    static JsonNode tree(String text) {
        try {
            return TOML.readTree(text);
        } catch (JsonProcessingException invalid) {
            var where = invalid.getLocation();
            throw new FormatException(
                    (where == null ? "the file" : "line " + where.getLineNr()) + " is not valid TOML");
        }
    }

    private static void flatten(JsonNode node, String path, Map<String, String> settings) {
        if (node.isObject()) {
            node.properties().forEach(field -> flatten(field.getValue(), Node.join(path, field.getKey()), settings));
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                flatten(node.get(i), Node.join(path, String.valueOf(i)), settings);
            }
        } else if (!node.isMissingNode()) {
            settings.put(path, node.asText());
        }
    }

    @Override
    public String set(String text, String key, String value) {
        LineFormat.requireName(key, "[^.\\p{Cntrl}]+(\\.[^.\\p{Cntrl}]+){0,63}");
        TomlScanner scanner = new TomlScanner(text);
        Optional<Entry> existing = find(scanner, key);
        if (existing.isPresent()) {
            return existing.get()
                    .replaceValue(text, scalar(value, existing.get().written(text)));
        }
        TomlScanner.Table table = scanner.tables().stream()
                .filter(candidate -> candidate.path().isEmpty() || key.startsWith(candidate.path() + "."))
                .max(Comparator.comparingInt(candidate -> candidate.path().length()))
                .orElseThrow();
        String rest = table.path().isEmpty() ? key : key.substring(table.path().length() + 1);
        String line = dotted(rest) + " = " + scalar(value, "");
        if (table.end() == 0) {
            return scanner.tables().size() == 1 ? Lines.append(text, line) : line + Lines.separator(text) + text;
        }
        return Lines.insertAfter(text, table.end(), Lines.indentation(text, table.lastLine()) + line);
    }

    @Override
    public String unset(String text, String key) {
        if (read(text).keySet().stream().anyMatch(path -> path.startsWith(key + "."))) {
            throw new FormatException(key + " holds several values; name one of them with a dotted path");
        }
        return LineFormat.remove(
                text, find(new TomlScanner(text), key).map(List::of).orElse(List.of()));
    }

    private static Optional<Entry> find(TomlScanner scanner, String key) {
        return scanner.entries().stream().filter(e -> e.identity().equals(key)).findFirst();
    }

    private static String dotted(String path) {
        return Arrays.stream(path.split("\\.", -1))
                .map(name -> name.matches("[\\w-]+") ? name : TreeFormat.doubleQuoted(name))
                .collect(Collectors.joining("."));
    }

    private static String scalar(String value, String old) {
        if (old.startsWith("'") && value.matches("[^'\\p{Cntrl}]*")) {
            return "'" + value + "'";
        }
        boolean wasString = old.startsWith("\"") || old.startsWith("'");
        return !wasString && value.matches(LITERAL) ? value : TreeFormat.doubleQuoted(value);
    }

    /** Finds the offsets of the tables and scalars in valid TOML, which no Java TOML library reports. */
    static final class TomlScanner {
        private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'";
        private static final String NAME = "(?:[\\w-]++|" + STRING + ")";
        private static final Pattern KEY = Pattern.compile(NAME + "(?:[ \\t]*+\\.[ \\t]*+" + NAME + ")*+");
        private static final Pattern SCALAR = Pattern.compile(
                "\"{3}(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"{3,5}|'{3}(?:[^']++|'(?!''))*+'{3,5}|" + STRING
                        + "|[^\\s,#\\]}]++(?: \\d[^\\s,#\\]}]*+)?",
                Pattern.DOTALL);
        private static final Pattern GAP = Pattern.compile("(?:[\\s,=]++|#[^\\n]*+)*+");

        /** A TOML table. {@code lastLine} and {@code end} are the offsets of the start and end of its last setting, or of its header if it is empty. */
        record Table(String path, int lastLine, int end) {}

        private final String text;
        private final List<Entry> entries = new ArrayList<>();
        private final List<Table> tables = new ArrayList<>(List.of(new Table("", 0, 0)));
        private final Map<String, Integer> arrayIndexes = new HashMap<>();
        private int at;

        TomlScanner(String text) {
            this.text = text;
            for (take(GAP); at < text.length(); take(GAP)) {
                int start = at;
                if (text.charAt(at) == '[') {
                    tables.add(new Table(header(), start, at));
                } else {
                    String path = tables.get(tables.size() - 1).path();
                    assignment(path);
                    tables.set(tables.size() - 1, new Table(path, start, at));
                }
            }
        }

        List<Entry> entries() {
            return entries;
        }

        List<Table> tables() {
            return tables;
        }

        private String header() {
            int brackets = text.startsWith("[[", at) ? 2 : 1;
            at += brackets;
            take(GAP);
            List<String> names = names(take(KEY));
            take(GAP);
            at += brackets;
            String path = "";
            for (int i = 0; i < names.size(); i++) {
                path = Node.join(path, names.get(i));
                if (brackets == 2 && i == names.size() - 1) {
                    arrayIndexes.merge(path, 0, (last, unused) -> last + 1);
                }
                path = arrayIndexes.containsKey(path) ? path + "." + arrayIndexes.get(path) : path;
            }
            return path;
        }

        private void assignment(String parent) {
            int start = at;
            String path = Node.join(parent, String.join(".", names(take(KEY))));
            take(GAP);
            value(path, start);
        }

        private void value(String path, int start) {
            char opening = text.charAt(at);
            if (opening != '[' && opening != '{') {
                int valueStart = at;
                entries.add(new Entry(path, take(SCALAR), start, valueStart, at));
                return;
            }
            at++;
            take(GAP);
            for (int index = 0; "]}".indexOf(text.charAt(at)) < 0; index++) {
                if (opening == '{') {
                    assignment(path);
                } else {
                    value(path + "." + index, at);
                }
                take(GAP);
            }
            at++;
        }

        private static List<String> names(String key) {
            if (key.matches("[\\w.-]+")) {
                return List.of(key.split("\\.", -1));
            }
            List<String> names = new ArrayList<>();
            for (JsonNode node = TomlFormat.tree(key + " = 0");
                    node.isObject();
                    node = node.elements().next()) {
                names.add(node.fieldNames().next());
            }
            return names;
        }

        private String take(Pattern pattern) {
            Matcher matcher = pattern.matcher(text).region(at, text.length());
            if (!matcher.lookingAt()) {
                throw new FormatException("line " + Lines.number(text, at) + " is not valid TOML");
            }
            at = matcher.end();
            return matcher.group();
        }
    }
}
