package dev.dbops.format;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How Redis splits a line of its configuration file into words. */
public final class RedisWords {
    private static final Pattern WORD = Pattern.compile(
            "\\s*+(([^\\s\"']*+)(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|'((?:\\\\'|[^'])*+)')?)(?=\\s|\\z)", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(x\\p{XDigit}{2}|.)", Pattern.DOTALL);
    private static final Pattern NEEDS_ESCAPE = Pattern.compile("[\"\\\\\\p{Cntrl}]");

    private RedisWords() {}

    record Word(String text, int start, int end) {}

    /** Splits a redis.conf line into words. Returns an empty list if its quotes are unbalanced. */
    static List<Word> split(String line) {
        List<Word> words = new ArrayList<>();
        Matcher word = WORD.matcher(line);
        for (int at = 0; !line.substring(at).isBlank(); at = word.end()) {
            if (!word.region(at, line.length()).lookingAt()) {
                return List.of();
            }
            String quoted = word.group(3) != null
                    ? unescape(word.group(3))
                    : word.group(4) != null ? word.group(4).replace("\\'", "'") : "";
            words.add(new Word(word.group(2) + quoted, word.start(1), word.end(1)));
        }
        return words;
    }

    /** Double-quotes and escapes the text, so that Redis reads it as a single argument. */
    static String quote(String text) {
        String escaped = NEEDS_ESCAPE.matcher(text).replaceAll(found -> {
            char c = found.group().charAt(0);
            return Matcher.quoteReplacement(c == '"' || c == '\\' ? "\\" + c : "\\x%02x".formatted((int) c));
        });
        return '"' + escaped + '"';
    }

    static String quoteIfNeeded(String text) {
        return text.matches("[\\p{Graph}&&[^\"'\\\\#]]+") ? text : quote(text);
    }

    /** Decodes the inside of a double-quoted string, as Redis reads it and redis-cli prints it. */
    public static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(decode(escape.group(1))));
    }

    private static String decode(String escaped) {
        return switch (escaped) {
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "b" -> "\b";
            case "a" -> "\u0007";
            default -> escaped.length() == 3 ? Character.toString(Integer.parseInt(escaped, 1, 3, 16)) : escaped;
        };
    }
}
