package dev.dbops.format;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A format with one setting per line. If a setting appears on several lines, the last one wins. */
abstract class LineFormat implements Format {
    abstract List<Entry> entries(String text);

    abstract String replace(String text, Entry entry, String key, String value);

    abstract String add(String text, String key, String value);

    @Override
    public Map<String, String> read(String text) {
        Map<String, String> settings = new LinkedHashMap<>();
        entries(text).forEach(entry -> settings.put(entry.identity(), entry.value()));
        return settings;
    }

    @Override
    public String set(String text, String key, String value) {
        List<Entry> found = entriesFor(text, key);
        return found.isEmpty() ? add(text, key, value) : replace(text, found.get(found.size() - 1), key, value);
    }

    @Override
    public String unset(String text, String key) {
        return remove(text, entriesFor(text, key));
    }

    final List<Entry> entriesFor(String text, String key) {
        String identity = identify(text, key);
        return entries(text).stream()
                .filter(entry -> entry.identity().equals(identity))
                .toList();
    }

    static String remove(String text, List<Entry> entries) {
        String rest = text;
        for (int i = entries.size() - 1; i >= 0; i--) {
            rest = Lines.remove(rest, entries.get(i).start(), entries.get(i).valueEnd());
        }
        return rest;
    }

    static void requireName(String key, String pattern) {
        if (!key.matches(pattern)) {
            throw new FormatException("'" + key + "' is not a valid setting name in this file");
        }
    }
}
