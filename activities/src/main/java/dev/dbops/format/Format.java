package dev.dbops.format;

import java.util.List;
import java.util.Map;

/** Reads and edits one configuration file format. {@link ConfigFile} verifies each edit, so an implementation need not handle every odd value. */
interface Format {
    /** Returns each setting's effective value, in file order, keyed by its {@link #identify canonical name}. */
    Map<String, String> read(String text);

    /** Returns the canonical form of a key, such as {@code work_mem} for {@code Work_Mem}. */
    default String identify(String text, String key) {
        return key;
    }

    /** Returns whether the setting can appear on several lines that all apply, like MySQL's replicate-do-db. */
    default boolean repeats(String text, String key) {
        return false;
    }

    /** Splits a key and value into the settings that they define, which is normally just one. */
    default List<Map.Entry<String, String>> parts(String key, String value) {
        return List.of(Map.entry(key, value));
    }

    /** Returns the value as {@link #read} would report it after it has been written to the file. */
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
