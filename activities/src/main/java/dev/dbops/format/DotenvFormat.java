package dev.dbops.format;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The .env format: NAME=value lines. A shell may source the file, so values are quoted only in ways that shells and dotenv libraries agree on. */
final class DotenvFormat extends LineFormat {
    private static final Pattern SETTING = Pattern.compile(
            "^[ \\t]*+(?:export[ \\t]++)?([A-Za-z_][\\w.]*+)[ \\t]*+=(?:[ \\t]++(?![#\\r\\n]|\\z))?"
                    + "('[^']*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|[^\\r\\n]*?)(?:[ \\t]++#[^\\r\\n]*+|[ \\t]*+)\\r?$",
            Pattern.MULTILINE | Pattern.DOTALL | Pattern.UNIX_LINES);

    @Override
    List<Entry> entries(String text) {
        List<Entry> entries = new ArrayList<>();
        Matcher setting = SETTING.matcher(text);
        while (setting.find()) {
            entries.add(new Entry(
                    setting.group(1), decode(setting.group(2)), setting.start(), setting.start(2), setting.end(2)));
        }
        return entries;
    }

    @Override
    String replace(String text, Entry entry, String key, String value) {
        return entry.replaceValue(text, encode(key, value, entry.written(text)));
    }

    @Override
    String add(String text, String key, String value) {
        requireName(key, "[A-Za-z_]\\w*");
        List<Entry> entries = entries(text);
        boolean exported = !entries.isEmpty()
                && text.startsWith("export ", entries.get(entries.size() - 1).start());
        return Lines.append(text, (exported ? "export " : "") + key + "=" + encode(key, value, ""));
    }

    private static String encode(String key, String value, String old) {
        Lines.requireOneLine(key, value);
        boolean inertInDoubleQuotes = value.matches("[^\"\\\\$`]*");
        if (inertInDoubleQuotes && (old.startsWith("\"") || value.contains("'"))) {
            return '"' + value + '"';
        }
        if (value.contains("'")) {
            throw new FormatException("the value of " + key
                    + " mixes ' with one of \" \\ $ `, which shells and dotenv readers would read differently");
        }
        return !old.startsWith("'") && value.matches("[\\w.,:/@%+=-]*") ? value : "'" + value + "'";
    }

    private static String decode(String written) {
        if (written.length() < 2 || written.charAt(0) != written.charAt(written.length() - 1)) {
            return written;
        }
        String inner = written.substring(1, written.length() - 1);
        return switch (written.charAt(0)) {
            case '\'' -> inner;
            case '"' -> inner.replaceAll("\\\\([\"\\\\$`])", "$1");
            default -> written;
        };
    }
}
