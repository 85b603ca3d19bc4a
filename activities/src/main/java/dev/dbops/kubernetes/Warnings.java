package dev.dbops.kubernetes;

import dev.dbops.attempt.Faults;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads problems that the kubelet and controllers report only in Events, if the worker is allowed to list those. */
public final class Warnings {
    /** Matches the pod creation errors that a retry will not fix. An admission webhook's own text is left out, as it may quote secret variables. */
    private static final Pattern REFUSED = Pattern.compile(
            "((exceeded|failed) quota|(maximum|minimum) \\S+ usage per|violates PodSecurity|no PriorityClass).{0,400}"
                    + "|serviceaccount \"[^\"]+\" not found|admission webhook \"[^\"]+\" denied the request");

    private static final Pattern PROBE_KILL = Pattern.compile("Container (\\S+) failed (liveness|startup) probe");

    private Warnings() {}

    /** Returns "liveness" or "startup" if an Event says that this probe got the container killed, or else empty. */
    public static Optional<String> killingProbe(KubernetesClient api, Pod pod, String container) {
        return about(api, pod).stream()
                .flatMap(event ->
                        PROBE_KILL.matcher(String.valueOf(event.getMessage())).results())
                .filter(kill -> kill.group(1).equals(container))
                .map(kill -> kill.group(2))
                .reduce((earlier, later) -> later);
    }

    /** Returns the reason that the API server rejected the StatefulSet controller's latest attempt to create the pod, or empty if none. */
    public static Optional<String> refusedPod(KubernetesClient api, HasMetadata workload, String pod) {
        return about(api, workload).stream()
                .filter(event -> List.of("FailedCreate", "SuccessfulCreate").contains(String.valueOf(event.getReason()))
                        && String.valueOf(event.getMessage()).contains("Pod " + pod + " "))
                .reduce((earlier, later) -> later)
                .flatMap(last -> refusal(last.getMessage()));
    }

    /** Returns the reason that the API server rejects a Deployment's pods, from its ReplicaFailure condition, or empty if none. */
    public static Optional<String> refusedPods(Deployment deployment) {
        return Stream.ofNullable(deployment.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(each -> "ReplicaFailure".equals(each.getType()) && "True".equals(each.getStatus()))
                .flatMap(condition -> refusal(String.valueOf(condition.getMessage())).stream())
                .findFirst();
    }

    /** Returns the reason that the API server rejects a Job's pods, from the Job's Events, or empty if none. */
    public static Optional<String> refusedPods(KubernetesClient api, HasMetadata job) {
        return about(api, job).stream()
                .filter(event -> String.valueOf(event.getReason()).endsWith("Create"))
                .reduce((earlier, later) -> later)
                .flatMap(last -> refusal(String.valueOf(last.getMessage())));
    }

    private static Optional<String> refusal(String message) {
        return REFUSED.matcher(message).results().findFirst().map(MatchResult::group);
    }

    /** Returns the object's Events, oldest first. Timestamps have whole seconds, so within a second FailedCreate sorts before SuccessfulCreate. */
    private static List<Event> about(KubernetesClient api, HasMetadata object) {
        try {
            var events = api.v1().events().inNamespace(Pods.namespace(object));
            return events.withField("involvedObject.uid", Pods.uid(object)).list().getItems().stream()
                    .sorted(Comparator.comparing((Event event) -> String.valueOf(event.getLastTimestamp()))
                            .thenComparing(event -> String.valueOf(event.getReason())))
                    .toList();
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            return List.of();
        }
    }
}
