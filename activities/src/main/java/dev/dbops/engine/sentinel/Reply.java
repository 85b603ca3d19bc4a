package dev.dbops.engine.sentinel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.failure.PermanentFailure;
import dev.dbops.format.RedisWords;
import dev.dbops.kubernetes.Redactor;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Redis' reply to one command.
 *
 * @param values its strings and numbers in order, with any nesting flattened
 * @param error the error text, if the command failed
 */
public record Reply(List<String> values, @Nullable String error) {
    private static final Pattern VALUE = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^,\\s]+)");

    /** Parses one line of the output of redis-cli --csv. */
    static Reply parse(String line) {
        List<String> values = VALUE.matcher(line)
                .results()
                .map(value -> value.group(1) == null ? value.group(2) : unescape(value.group(1)))
                .toList();
        return line.startsWith("ERROR,")
                ? new Reply(List.of(), values.get(values.size() - 1))
                : new Reply(values, null);
    }

    /** Returns the error with possible secrets removed, since Redis can echo a command's arguments in an error. */
    String safeError() {
        return Redactor.line(String.valueOf(error));
    }

    /** Throws a PermanentFailure if Redis replied with an error. The message is {@code context} followed by the redacted error. */
    void orFail(String context) {
        if (error != null) {
            throw new PermanentFailure(context + ": " + safeError());
        }
    }

    /** Quotes text as a single argument for redis-cli's standard input. */
    static String quote(String text) {
        StringBuilder word = new StringBuilder("\"");
        for (byte each : text.getBytes(UTF_8)) {
            boolean plain = each >= ' ' && each <= '~' && each != '"' && each != '\\';
            word.append(plain ? String.valueOf((char) each) : String.format("\\x%02x", each));
        }
        return word.append('"').toString();
    }

    /** Reads the values as name-value pairs. Each repeat of the first name starts a new record. */
    List<Fields> records() {
        List<Map<String, String>> records = new ArrayList<>();
        for (int i = 0; i + 1 < values.size(); i += 2) {
            if (values.get(i).equals(values.get(0))) {
                records.add(new HashMap<>());
            }
            records.get(records.size() - 1).put(values.get(i), values.get(i + 1));
        }
        return records.stream().map(Fields::new).toList();
    }

    private static String unescape(String text) {
        return new String(RedisWords.unescape(text).getBytes(StandardCharsets.ISO_8859_1), UTF_8);
    }
}
