package dev.dbops.kubernetes;

import dev.dbops.attempt.Faults;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import java.time.Duration;
import java.util.Optional;

/** The errors in a container's log. The log itself may hold secrets and rows, and never leaves this class. */
public final class PodLogs {
    private static final int LINES = 200;

    private PodLogs() {}

    /** Why a command's container failed, and how to read the rest, as the end of a sentence. */
    public static String quote(KubernetesClient api, Pod pod, String container) {
        return errors(api, pod, container) + " (" + command(pod, container) + " shows its log)";
    }

    /** The same without the command. */
    public static String errors(KubernetesClient api, Pod pod, String container) {
        try {
            return Redactor.quote(of(api, pod, container)
                    .tailingLines(LINES)
                    .withReadyWaitTimeout(0)
                    .getLog());
        } catch (KubernetesClientException unreadable) {
            return "its log could not be read, because " + Faults.describe(unreadable);
        }
    }

    /**
     * Why a server is unwell, if its log says so.
     *
     * @param recent how far back a running server's errors count. One that has ended is read to its end.
     */
    public static Optional<String> fatalErrors(KubernetesClient api, Pod pod, String container, Duration recent) {
        ContainerResource log = of(api, pod, container);
        boolean running = Pods.running(pod, container);
        Optional<String> now = Redactor.fatalErrors(
                (running ? log.sinceSeconds((int) recent.toSeconds()).tailingLines(LINES) : log.tailingLines(LINES))
                        .withReadyWaitTimeout(0)
                        .getLog());
        return now.isEmpty() && running && Pods.restarts(pod, container) > 0
                ? Redactor.fatalErrors(log.terminated()
                        .sinceSeconds((int) recent.toSeconds())
                        .tailingLines(LINES)
                        .withReadyWaitTimeout(0)
                        .getLog())
                : now;
    }

    /** In quotation marks. */
    public static String command(Pod pod, String container) {
        return "'kubectl logs -n " + pod.getMetadata().getNamespace() + " " + Pods.name(pod) + " -c " + container + "'";
    }

    private static ContainerResource of(KubernetesClient api, Pod pod, String container) {
        return api.pods()
                .inNamespace(pod.getMetadata().getNamespace())
                .withName(Pods.name(pod))
                .inContainer(container);
    }
}
