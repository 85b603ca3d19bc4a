package dev.dbops.kubernetes;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import io.fabric8.kubernetes.client.dsl.TailPrettyLoggable;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Extracts known errors from a container's log. The raw log may hold secrets and rows, and never leaves this class. */
public final class PodLogs {
    private static final int LINES = 200;
    private static final int MATCHES = 3;

    private PodLogs() {}

    /** Returns the known errors in the container's log, followed by the kubectl command that shows the whole log, for use in a message. */
    public static String quote(KubernetesClient api, Pod pod, String container) {
        return errors(api, pod, container) + " (" + command(pod, container) + " shows its log)";
    }

    /** Returns the known errors in the container's log, with secrets and data removed, for use in a message. */
    public static String errors(KubernetesClient api, Pod pod, String container) {
        try {
            return Redactor.quote(tail(ExecShell.container(api, pod, container)));
        } catch (KubernetesClientException unreadable) {
            return "its log could not be read, because " + Faults.describe(unreadable);
        }
    }

    /**
     * Returns the errors in a database's log that explain why it is unhealthy, or empty if none.
     *
     * @param recent how far back to read the log of a running container; a stopped container's last lines count at any age
     */
    public static Optional<String> fatalErrors(KubernetesClient api, Pod pod, String container, Duration recent) {
        ContainerResource log = ExecShell.container(api, pod, container);
        int seconds = (int) recent.toSeconds();
        boolean running = Pods.running(pod, container);
        Optional<String> now = Redactor.fatalErrors(tail(running ? log.sinceSeconds(seconds) : log));
        return now.isEmpty() && running && Pods.restarts(pod, container) > 0
                ? Redactor.fatalErrors(tail(log.terminated().sinceSeconds(seconds)))
                : now;
    }

    private static String tail(TailPrettyLoggable log) {
        return log.tailingLines(LINES).withReadyWaitTimeout(0).getLog();
    }

    /** Returns the kubectl logs command for the container, in quotes. */
    public static String command(Pod pod, String container) {
        return "'kubectl logs -n " + Pods.namespace(pod) + " " + Pods.name(pod) + " -c " + container + "'";
    }

    /** Searches the container's whole log, a line at a time, and returns the known errors in the first lines that match, or empty if none does. */
    public static Optional<String> search(KubernetesClient api, Pod pod, String container, Predicate<String> wanted) {
        try (BufferedReader log = new BufferedReader(
                ExecShell.container(api, pod, container).withReadyWaitTimeout(0).getLogReader())) {
            String found = log.lines()
                    .filter(line -> {
                        Heartbeat.beat();
                        return wanted.test(line);
                    })
                    .limit(MATCHES)
                    .collect(Collectors.joining("\n"));
            return found.isEmpty() ? Optional.empty() : Optional.of(Redactor.line(found));
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
