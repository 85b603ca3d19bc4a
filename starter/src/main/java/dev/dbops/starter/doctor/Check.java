package dev.dbops.starter.doctor;

import org.jspecify.annotations.Nullable;

/** One thing that was checked, what was seen, and how to mend it if it is not well. */
public record Check(
        String name, boolean ok, String message, @Nullable String remedy) {
    static Check passed(String name, String message) {
        return new Check(name, true, message, null);
    }

    static Check failed(String name, String message, String remedy) {
        return new Check(name, false, message, remedy);
    }
}
