package dev.dbops.activities;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Warnings;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Why a container last ended.
 *
 * @param killed whether a limit or a probe ended it, which the next try will meet again
 */
record Death(String cause, String advice, boolean killed) {
    /** By SIGTERM, which a server may answer with a clean exit, or by SIGKILL. */
    private static final Set<Integer> SIGNALLED = Set.of(0, 137, 143);

    static Optional<ContainerStateTerminated> last(ContainerStatus status) {
        return Stream.of(status.getState(), status.getLastState())
                .filter(state -> state != null && state.getTerminated() != null)
                .map(state -> state.getTerminated())
                .findFirst();
    }

    static Death of(KubernetesClient api, Pod pod, String container, ContainerStateTerminated end) {
        Optional<Container> spec = Stream.concat(
                        pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream())
                .filter(each -> each.getName().equals(container))
                .findFirst();
        if ("OOMKilled".equals(end.getReason())) {
            String limit = spec.map(Container::getResources)
                    .map(resources -> resources.getLimits().get("memory"))
                    .map(amount -> ", with a limit of " + amount)
                    .orElse("");
            return new Death(
                    "the container " + container + " ran out of memory (OOMKilled" + limit + ")",
                    "give it more memory, or have the server use less",
                    true);
        }
        int code = requireNonNullElse(end.getExitCode(), 0);
        boolean probed = spec.filter(each -> each.getLivenessProbe() != null || each.getStartupProbe() != null)
                .isPresent();
        Optional<String> probe = probed ? Warnings.killingProbe(api, pod, container) : Optional.empty();
        if (probe.isPresent()) {
            return new Death(
                    "its " + probe.get() + " probe failed, so the kubelet killed the container " + container,
                    probeAdvice(probe.get()),
                    true);
        }
        String exited = "the container " + container + " exited with code " + code;
        return probed && SIGNALLED.contains(code)
                ? new Death(
                        exited + ", as it does when its liveness probe fails",
                        "see whether 'kubectl describe pod -n "
                                + pod.getMetadata().getNamespace() + " " + Pods.name(pod) + "' shows that; if so, "
                                + probeAdvice("liveness"),
                        false)
                : new Death(exited, "mend what makes it exit, then try again", false);
    }

    private static String probeAdvice(String probe) {
        return probe.equals("startup")
                ? "raise the startupProbe's failureThreshold to cover the server's recovery or first sync"
                : "have the livenessProbe pass while the server recovers or syncs, or add a startupProbe that covers that time";
    }
}
