package dev.dbops.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.PodShell;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** Loads and runs the scripts that engines use in pods. Each is a resource in the package of the class that uses it. */
public final class Scripts {
    private Scripts() {}

    public static String read(Class<?> beside, String name) {
        try (InputStream script = requireNonNull(beside.getResourceAsStream(name), name)) {
            return new String(script.readAllBytes(), UTF_8);
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }

    /**
     * Runs a shell script in a container. The script is sent on standard input, so it may contain secrets. The shell reads the whole script
     * before running any of it, so a broken connection cannot run half of it.
     *
     * @param purpose a label for the script; audit logs and process lists show only this label
     */
    public static PodShell.Result run(
            ComponentState state, Pod pod, String container, String purpose, String text, Duration limit) {
        List<String> command = List.of("sh", "-s", "dbops-" + purpose);
        return state.shell().run(pod, container, command, "{\n" + text + "\nexit\n} </dev/null\n", limit);
    }

    /** Quotes text as one literal shell word. */
    public static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    public static String quote(List<String> texts) {
        return texts.stream().map(Scripts::quote).collect(Collectors.joining(" "));
    }
}
