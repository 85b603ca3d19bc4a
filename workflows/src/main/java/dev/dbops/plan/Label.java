package dev.dbops.plan;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;

/**
 * A step's name, or a note in a plan. Code compares only keys, so the text may be reworded.
 *
 * @param key its kind and what it concerns, such as "restart pg [pg-1]"
 */
public record Label(String key, String text) {
    public static Label of(String text, Object... key) {
        return new Label(Stream.of(key).map(String::valueOf).collect(joining(" ")), text);
    }
}
