package dev.dbops.format;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Java properties. This class locates each property; {@link Properties} decodes it. */
final class PropertiesFormat extends LineFormat {
    private static final Pattern LOGICAL_LINE = Pattern.compile(
            "[ \\t\\f]*+(?:[#!][^\\r\\n]*+|((?:[^\\\\=: \\t\\f\\r\\n]++|\\\\\\r\\n|\\\\.)*+)[ \\t\\f]*+[=:]?[ \\t\\f]*+"
                    + "((?:[^\\\\\\r\\n]++|\\\\\\r\\n|\\\\.|\\\\\\z)*+))",
            Pattern.DOTALL);

    @Override
    List<Entry> entries(String text) {
        List<Entry> entries = new ArrayList<>();
        Matcher line = LOGICAL_LINE.matcher(text);
        while (line.find()) {
            Properties one = new Properties();
            try {
                one.load(new StringReader(line.group()));
            } catch (IOException | IllegalArgumentException malformed) {
                throw new FormatException("line " + Lines.number(text, line.start()) + " has a malformed \\u escape");
            }
            for (String name : one.stringPropertyNames()) {
                entries.add(new Entry(name, one.getProperty(name, ""), line.start(), line.start(2), line.end(2)));
            }
        }
        return entries;
    }

    @Override
    String replace(String text, Entry entry, String key, String value) {
        boolean separated = "=: \t\f".indexOf(text.charAt(entry.valueStart() - 1)) >= 0;
        return entry.replaceValue(text, (separated ? "" : "=") + escape(value, ""));
    }

    @Override
    String add(String text, String key, String value) {
        requireName(key, "\\P{Cntrl}+");
        return Lines.append(text, escape(key, " =:#!") + (text.contains(" = ") ? " = " : "=") + escape(value, ""));
    }

    /** Escapes all non-ASCII characters, so that the file reads the same as Latin-1 and as UTF-8. */
    private static String escape(String text, String special) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            int control = "\n\r\t\f".indexOf(c);
            if (control >= 0) {
                escaped.append('\\').append("nrtf".charAt(control));
            } else if (c < ' ' || c > '~') {
                escaped.append("\\u%04X".formatted((int) c));
            } else {
                boolean marked = c == '\\' || special.indexOf(c) >= 0 || (i == 0 && " =:".indexOf(c) >= 0);
                escaped.append(marked ? "\\" : "").append(c);
            }
        }
        return escaped.toString();
    }
}
