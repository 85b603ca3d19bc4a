package dev.dbops.format;

import java.util.ArrayList;
import java.util.List;

/** Helpers that find and edit lines in a file's text by character offset, preserving its line endings (LF or CRLF). */
final class Lines {
    private Lines() {}

    /** A line's start offset, and its text without the line ending. */
    record Line(int start, String text) {
        int end() {
            return start + text.length();
        }
    }

    static List<Line> of(String text) {
        List<Line> lines = new ArrayList<>();
        for (int start = 0; start < text.length(); start = next(text, start)) {
            lines.add(new Line(start, text.substring(start, end(text, start))));
        }
        return lines;
    }

    static List<Line> withContent(String text) {
        return of(text).stream()
                .filter(line ->
                        !line.text().isBlank() && !line.text().stripLeading().startsWith("#"))
                .toList();
    }

    static String separator(String text) {
        int first = text.indexOf('\n');
        return first > 0 && text.charAt(first - 1) == '\r' ? "\r\n" : "\n";
    }

    static int start(String text, int offset) {
        return text.lastIndexOf('\n', offset - 1) + 1;
    }

    /** Returns the end of the line that contains the offset, excluding its LF or CRLF. */
    static int end(String text, int offset) {
        int feed = text.indexOf('\n', offset);
        if (feed < 0) {
            return text.length();
        }
        return feed > offset && text.charAt(feed - 1) == '\r' ? feed - 1 : feed;
    }

    static int next(String text, int offset) {
        int feed = text.indexOf('\n', offset);
        return feed < 0 ? text.length() : feed + 1;
    }

    static long number(String text, int offset) {
        return text.chars().limit(offset).filter(c -> c == '\n').count() + 1;
    }

    static String indentation(String text, int offset) {
        String line = text.substring(start(text, offset), end(text, offset));
        return line.substring(0, line.length() - line.stripLeading().length());
    }

    static String splice(String text, int from, int to, String replacement) {
        return text.substring(0, from) + replacement + text.substring(to);
    }

    /** Inserts a line after the line that contains the offset. If the file has no final newline, none is added. */
    static String insertAfter(String text, int offset, String line) {
        int end = end(text, offset);
        return splice(text, end, end, separator(text) + line);
    }

    static String append(String text, String line) {
        return text.isEmpty() || text.endsWith("\n") ? text + line + separator(text) : text + separator(text) + line;
    }

    /** Removes whole lines, from the line that contains the offset {@code from} through the line that contains {@code to}. */
    static String remove(String text, int from, int to) {
        return splice(text, start(text, from), next(text, to), "");
    }

    static void requireOneLine(String key, String value) {
        if (value.contains("\n") || value.contains("\r")) {
            throw new FormatException(
                    "the value of " + key + " contains a line break, which this file format does not allow");
        }
    }
}
