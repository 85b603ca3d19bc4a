package dev.dbops.format;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * INI files. A key is {@code section.key}, or just the key if that is unambiguous. The MySQL dialect also has backslash escapes and options without a
 * value, treats "-" as "_", ignores the "loose-" prefix, and uses [mysqld] as the default section.
 */
final class IniFormat extends LineFormat {
    private static final Pattern HEADER = Pattern.compile("\\s*\\[([^]]*)].*", Pattern.DOTALL);
    private static final Pattern KEY = Pattern.compile("\\s*+([^\\s=#;][^=#]*?)\\s*+(=[ \\t]*+|(?=#)|\\z)");
    private static final Pattern MYSQL_VALUE = Pattern.compile(
            "(\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|[^#]*?)\\s*+(?:#.*)?", Pattern.DOTALL);
    private static final Pattern PLAIN_VALUE =
            Pattern.compile("(\"[^\"]*+\"|'[^']*+'|.*?)(?:\\s++[#;].*|\\s*+)", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\([btnrs\\\\\"'])");
    private static final String SERVER = "mysqld";
    private static final Set<String> MYSQL_GROUPS =
            Set.of(SERVER, "client", "mysql", "mysqldump", "mysqld_safe", "mariadb", "server", "galera");

    /** The options that MySQL and MariaDB allow to be repeated, once per value. */
    private static final Pattern MYSQL_REPEATED = Pattern.compile("(.*\\.)?(binlog_(do|ignore)_db"
            + "|replicate_((do|ignore|rewrite)_db|(wild_)?(do|ignore)_table)"
            + "|plugin_load_add|performance_schema_instrument|ignore_db_dir)");

    private final boolean mysql;

    IniFormat(boolean mysql) {
        this.mysql = mysql;
    }

    /** The settings under one [section] header of an INI file. The name is empty for the lines before the first header. */
    private record Section(String name, int start, List<Entry> entries) {}

    private record Address(String section, String key) {}

    private List<Section> sections(String text) {
        List<Section> sections = new ArrayList<>(List.of(new Section("", 0, new ArrayList<>())));
        for (Lines.Line line : Lines.of(text)) {
            Matcher header = HEADER.matcher(line.text());
            Matcher key = KEY.matcher(line.text());
            if (header.matches()) {
                sections.add(new Section(lower(header.group(1).strip()), line.start(), new ArrayList<>()));
            } else if (key.lookingAt()) {
                Section section = sections.get(sections.size() - 1);
                section.entries().add(entry(section.name(), line, key));
            }
        }
        return sections;
    }

    private Entry entry(String section, Lines.Line line, Matcher key) {
        String identity = identity(new Address(section, key.group(1)));
        Matcher value = (mysql ? MYSQL_VALUE : PLAIN_VALUE).matcher(line.text());
        int at = line.start();
        if (key.group(2).isEmpty()
                || !value.region(key.end(), line.text().length()).matches()) {
            return new Entry(identity, "", at, at + key.end(1), at + key.end(1));
        }
        return new Entry(identity, decode(value.group(1)), at, at + value.start(1), at + value.end(1));
    }

    @Override
    List<Entry> entries(String text) {
        return sections(text).stream().flatMap(s -> s.entries().stream()).toList();
    }

    @Override
    public String identify(String text, String key) {
        return identity(address(text, key));
    }

    private String identity(Address address) {
        String key =
                mysql ? lower(address.key()).replace('-', '_').replaceFirst("^loose_(?=.)", "") : lower(address.key());
        return address.section().isEmpty() ? key : lower(address.section()) + "." + key;
    }

    private Address address(String text, String key) {
        List<Section> sections = sections(text);
        List<String> names =
                sections.stream().skip(1).map(Section::name).distinct().toList();
        List<String> holders = sections.stream()
                .filter(s ->
                        s.entries().stream().anyMatch(e -> e.identity().equals(identity(new Address(s.name(), key)))))
                .map(Section::name)
                .distinct()
                .toList();
        int dot = key.indexOf('.');
        for (int at = key.lastIndexOf('.'); at > 0 && holders.isEmpty(); at = key.lastIndexOf('.', at - 1)) {
            String prefix = lower(key.substring(0, at));
            if (names.contains(prefix) || (at == dot && (!mysql || MYSQL_GROUPS.contains(prefix)))) {
                return new Address(key.substring(0, at), key.substring(at + 1));
            }
        }
        if (mysql && (names.contains(SERVER) || (names.isEmpty() && holders.isEmpty()))) {
            return new Address(SERVER, key);
        }
        List<String> choices = holders.isEmpty() ? names : holders;
        if (choices.size() > 1) {
            throw new FormatException(
                    "say which section " + key + " is in, as SECTION." + key + ", where SECTION is one of " + choices);
        }
        return new Address(choices.isEmpty() ? "" : choices.get(0), key);
    }

    @Override
    public Map<String, String> read(String text) {
        Map<String, String> settings = new LinkedHashMap<>();
        for (Entry entry : entries(text)) {
            boolean addsUp = !mysql || MYSQL_REPEATED.matcher(entry.identity()).matches();
            settings.merge(entry.identity(), entry.value(), (old, next) -> addsUp ? old + "\n" + next : next);
        }
        return settings;
    }

    /** INI dialects differ, so outside MySQL a key counts as repeatable only if the file already repeats it. */
    @Override
    public boolean repeats(String text, String key) {
        return mysql
                ? MYSQL_REPEATED.matcher(identify(text, key)).matches()
                : entriesFor(text, key).size() > 1;
    }

    @Override
    public String set(String text, String key, String value) {
        return repeats(text, key) ? setLines(text, key, List.of(value.split("\n", -1))) : super.set(text, key, value);
    }

    /** Sets a repeatable option to the given values, one per line. Reuses the lines whose values are unchanged, to keep their comments. */
    private String setLines(String text, String key, List<String> values) {
        if (values.size() > 1 && values.contains("")) {
            throw new FormatException("one of the values of " + key + " is empty");
        }
        List<Entry> old = entriesFor(text, key);
        List<Entry> surplus = old.stream()
                .sorted(Comparator.comparing(entry -> !values.contains(entry.value())))
                .skip(values.size())
                .sorted(Comparator.comparingInt(Entry::start))
                .toList();
        String edited = old.isEmpty() ? add(text, key, values.get(0)) : remove(text, surplus);
        List<Entry> kept = entriesFor(edited, key);
        if (kept.isEmpty()) {
            return edited; // adding the option failed; ConfigFile detects that and refuses the edit
        }
        Entry last = kept.get(kept.size() - 1);
        String start = edited.substring(last.start(), last.valueStart());
        for (int i = values.size() - 1; i >= kept.size(); i--) {
            edited = Lines.insertAfter(
                    edited, last.start(), start + (start.contains("=") ? "" : "=") + encode(key, values.get(i), ""));
        }
        for (int i = Math.min(kept.size(), values.size()) - 1; i >= 0; i--) {
            if (!kept.get(i).value().equals(values.get(i))) {
                edited = replace(edited, kept.get(i), key, values.get(i));
            }
        }
        return edited;
    }

    @Override
    String replace(String text, Entry entry, String key, String value) {
        boolean hasEquals = text.substring(entry.start(), entry.valueStart()).contains("=");
        return entry.replaceValue(text, (hasEquals ? "" : "=") + encode(key, value, entry.written(text)));
    }

    @Override
    String add(String text, String key, String value) {
        requireName(key, "[\\p{L}\\w][\\p{L}\\w .:/*-]*");
        Address address = address(text, key);
        String equals = text.contains("=") && !text.contains(" = ") ? "=" : " = ";
        // MySQL rejects "skip-name-resolve=", so an option without a value is written with no equals sign.
        String line = mysql && value.isEmpty() ? address.key() : address.key() + equals + encode(key, value, "");
        Section section = sections(text).stream()
                .filter(candidate -> candidate.name().equals(lower(address.section())))
                .reduce((first, second) -> second)
                .orElse(null);
        if (section == null) {
            return Lines.append(Lines.append(text, "[" + address.section() + "]"), line);
        }
        List<Entry> settings = section.entries().stream()
                .filter(entry -> !entry.identity().contains("!"))
                .toList();
        if (settings.isEmpty()) {
            return section.name().isEmpty() ? Lines.append(text, line) : Lines.insertAfter(text, section.start(), line);
        }
        int last = settings.get(settings.size() - 1).start();
        return Lines.insertAfter(text, last, Lines.indentation(text, last) + line);
    }

    private String encode(String key, String value, String old) {
        Lines.requireOneLine(key, value);
        String quote = isQuoted(old) ? old.substring(0, 1) : "";
        if (!mysql) {
            return quote + value + quote;
        }
        if (quote.isEmpty() && !value.matches("[\\p{Graph}&&[^\"'\\\\#;]]+")) {
            quote = "\"";
        }
        return quote.isEmpty() ? value : quote + value.replace("\\", "\\\\").replace(quote, "\\" + quote) + quote;
    }

    private String decode(String written) {
        String value = isQuoted(written) ? written.substring(1, written.length() - 1) : written;
        if (!mysql) {
            return value;
        }
        return ESCAPE.matcher(value).replaceAll(escape -> {
            int known = "btnrs".indexOf(escape.group(1));
            return Matcher.quoteReplacement(known < 0 ? escape.group(1) : "\b\t\n\r ".substring(known, known + 1));
        });
    }

    private static boolean isQuoted(String written) {
        return written.length() > 1
                && "\"'".indexOf(written.charAt(0)) >= 0
                && written.endsWith(written.substring(0, 1));
    }

    private static String lower(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
