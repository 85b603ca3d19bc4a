package dev.dbops.format;

import java.util.List;
import java.util.Map;

/** The rules of one file format. {@link ConfigFile} verifies each edit, so a format need not handle every odd value. */
interface Format {
    /** The values that the program would end up with, in the file's order, by {@link #identify identity}. */
    Map<String, String> read(String text);

    /** See {@link ConfigFile#identify}. */
    default String identify(String text, String key) {
        return key;
    }

    /** See {@link ConfigFile#repeats}. */
    default boolean repeats(String text, String key) {
        return false;
    }

    /** See {@link ConfigFile#parts}. */
    default List<Map.Entry<String, String>> parts(String key, String value) {
        return List.of(Map.entry(key, value));
    }

    /** What {@link #read} returns for this value once it is set. */
    default String normalize(String key, String value) {
        return value;
    }

    String set(String text, String key, String value);

    String unset(String text, String key);

    /** One setting in a file: its canonical key, its decoded value, and the offsets of the setting and of its value. */
    record Entry(String identity, String value, int start, int valueStart, int valueEnd) {
        String written(String text) {
            return text.substring(valueStart, valueEnd);
        }

        String replaceValue(String text, String replacement) {
            return Lines.splice(text, valueStart, valueEnd, replacement);
        }
    }
}
