package dev.dbops.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.format.Format.Entry;
import dev.dbops.format.TreeFormat.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the offsets of the tables and scalars in valid TOML, which no Java TOML library reports. */
final class TomlScanner {
    private static final String STRING = "\"(?:[^\"\\\\]++|\\\\.)*+\"|'[^']*+'";
    private static final String NAME = "(?:[\\w-]++|" + STRING + ")";
    private static final Pattern KEY = Pattern.compile(NAME + "(?:[ \\t]*+\\.[ \\t]*+" + NAME + ")*+");
    private static final Pattern SCALAR = Pattern.compile(
            "\"{3}(?:[^\"\\\\]++|\\\\.|\"(?!\"\"))*+\"{3,5}|'{3}(?:[^']++|'(?!''))*+'{3,5}|" + STRING
                    + "|[^\\s,#\\]}]++(?: \\d[^\\s,#\\]}]*+)?",
            Pattern.DOTALL);
    private static final Pattern GAP = Pattern.compile("(?:[\\s,=]++|#[^\\n]*+)*+");

    /** A table, where its last setting (or else its header) starts, and where that ends. */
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
