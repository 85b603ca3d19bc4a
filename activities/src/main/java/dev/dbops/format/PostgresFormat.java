package dev.dbops.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The postgresql.conf format: names are case-insensitive, "=" is optional, and any value but a word or a number needs single quotes. */
final class PostgresFormat extends LineFormat {
    private static final String NAME = "[\\p{L}_][\\p{L}\\w$]*+(?:\\.[\\p{L}_][\\p{L}\\w$]*+)*+";
    private static final Pattern SETTING = Pattern.compile(
            "\\s*(" + NAME + ")\\s*=?\\s*('(?:[^'\\\\]++|\\\\.|'')*+'|[^\\s#'=]++)\\s*(?:#.*)?", Pattern.DOTALL);
    private static final Pattern BARE = Pattern.compile("-?\\d+[a-zA-Z]*|-?\\d+\\.\\d+|[a-zA-Z_]\\w*");
    private static final Pattern ESCAPE = Pattern.compile("''|\\\\([0-7]{1,3}|.)", Pattern.DOTALL);
    private static final Set<String> DIRECTIVES = Set.of("include", "include_dir", "include_if_exists");

    @Override
    public String identify(String text, String key) {
        return key.toLowerCase(Locale.ROOT);
    }

    @Override
    List<Entry> entries(String text) {
        List<Entry> entries = new ArrayList<>();
        for (Lines.Line line : Lines.withContent(text)) {
            Matcher setting = SETTING.matcher(line.text());
            if (!setting.matches()) {
                throw new FormatException("line " + Lines.number(text, line.start()) + " is not NAME = VALUE");
            }
            String name = identify(text, setting.group(1));
            String value = decode(setting.group(2));
            String identity = DIRECTIVES.contains(name) ? identify(text, name + " " + value) : name;
            int at = line.start();
            entries.add(new Entry(identity, value, at, at + setting.start(2), at + setting.end(2)));
        }
        return entries;
    }

    @Override
    String replace(String text, Entry entry, String key, String value) {
        return entry.replaceValue(text, encode(key, value, entry.written(text).startsWith("'")));
    }

    @Override
    String add(String text, String key, String value) {
        requireName(key, NAME);
        if (DIRECTIVES.contains(identify(text, key))) {
            throw new FormatException(key + " is a directive, not a setting; replace the whole file with --from-file");
        }
        return Lines.append(text, key + " = " + encode(key, value, false));
    }

    private static String encode(String key, String value, boolean quoted) {
        Lines.requireOneLine(key, value);
        if (!quoted && BARE.matcher(value).matches()) {
            return value;
        }
        return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    private static String decode(String written) {
        if (!written.startsWith("'")) {
            return written;
        }
        return ESCAPE.matcher(written.substring(1, written.length() - 1))
                .replaceAll(
                        escape -> Matcher.quoteReplacement(escape.group(1) == null ? "'" : unescape(escape.group(1))));
    }

    private static String unescape(String escaped) {
        return switch (escaped) {
            case "b" -> "\b";
            case "f" -> "\f";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            default -> escaped.matches("[0-7]+") ? Character.toString(Integer.parseInt(escaped, 8)) : escaped;
        };
    }
}
