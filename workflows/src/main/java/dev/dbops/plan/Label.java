package dev.dbops.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.dbops.temporal.Payloads;
import java.util.Collection;
import java.util.stream.Stream;

/**
 * The name of a step, or a note in a plan: a text for the user and a stable key. Plans are compared by key, so the text may be reworded.
 *
 * @param key the kind of step or note and its subject, such as "restart pg [pg-1]"
 */
public record Label(String key, String text) {
    public static Label of(String text, Object... key) {
        return new Label(Stream.of(key).map(Label::part).collect(joining(" ")), text);
    }

    /** Formats a value for a label's stable key. Records are written as JSON, because toString() would change if their class were renamed. */
    private static String part(Object value) {
        if (value instanceof Collection<?> items) {
            return items.stream().map(Label::part).toList().toString();
        }
        try {
            return value instanceof Record
                    ? Payloads.json()
                            .writer(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                            .writeValueAsString(value)
                    : String.valueOf(value);
        } catch (JsonProcessingException unwritable) {
            throw new IllegalArgumentException(unwritable);
        }
    }
}
