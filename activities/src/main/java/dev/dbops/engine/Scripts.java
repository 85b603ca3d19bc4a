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

    /**
     * Runs shell text in a container. It travels on standard input, so it may hold secrets, and the shell reads all of it
     * before running any, so a broken connection cannot run half of it.
     *
     * @param purpose all that audit logs and process lists show of it
     */
    public static PodShell.Result run(
            ComponentState state, Pod pod, String container, String purpose, String text, Duration limit) {
        return state.shell()
                .run(
                        pod,
                        container,
                        List.of("sh", "-s", "dbops-" + purpose),
                        "{\n" + text + "\nexit\n} </dev/null\n",
                        limit);
    }

    /** One shell word that means exactly this text. */
    public static String quote(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
