package dev.dbops.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.dbops.temporal.Payloads;
import java.util.Collection;
import java.util.stream.Stream;

/**
 * The name of a step, or a note in a plan. Plans are compared by their labels' keys, so the text may be reworded.
 *
 * @param key the kind of step or note and its subject, such as "restart pg [pg-1]"
 */
public record Label(String key, String text) {
    public static Label of(String text, Object... key) {
        return new Label(Stream.of(key).map(Label::part).collect(joining(" ")), text);
    }

    /** Formats one part of a key. Java records are written as JSON, because keys are stored and toString() would change with the class name. */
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
