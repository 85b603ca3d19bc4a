package dev.dbops.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The scripts that engines run in pods. Each lies beside the class that uses it. */
public final class Scripts {
    private Scripts() {}

    public static String read(Class<?> beside, String name) {
        try (InputStream script = requireNonNull(beside.getResourceAsStream(name), name)) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
