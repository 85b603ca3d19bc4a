package dev.dbops.managementcenter.kubernetes;

import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.managementcenter.Readiness;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Follows the StatefulSet just written to its pod, and finds out why that is not ready. */
record PodRollout(Snapshot now) {
    private static final Set<String> ON_ITS_WAY = Set.of("", "ContainerCreating", "PodInitializing");

    Readiness advance() {
        StatefulSet set = now.statefulSet().orElseThrow();
        StatefulSetStatus status = set.getStatus();
        if (status == null || !set.getMetadata().getGeneration().equals(status.getObservedGeneration())) {
            return Readiness.starting("waiting for the pod to be created");
        }
        String name = set.getMetadata().getName() + "-0";
        Pod pod = Lookup.find(now.client().pods(), set.getMetadata().getNamespace(), name)
                .orElse(null);
        if (pod == null) {
            return Readiness.starting("waiting for the pod to be created" + lastWarning(set));
        }
        if (pod.isMarkedForDeletion() || !pod.hasOwnerReferenceFor(set)) {
            return Readiness.starting("waiting for the old pod " + name + " to go");
        }
        if (!status.getUpdateRevision().equals(pod.getMetadata().getLabels().get("controller-revision-hash"))) {
            // A StatefulSet never replaces a pod that is not ready, even when the template that broke it is mended.
            if (!Pods.ready(pod)) {
                OwnedObjects.deleteUnchanged(now.client().resource(pod), pod);
            }
            return Readiness.starting("waiting for the old pod " + name + " to go");
        }
        if (Pods.ready(pod)) {
            return Readiness.READY;
        }
        return failure(pod)
                .map(cause -> Readiness.broken("pod " + name + ": " + cause))
                .orElseGet(() -> Readiness.starting(delay(pod)));
    }

    private static Optional<String> failure(Pod pod) {
        String phase = pod.getStatus().getPhase();
        if ("Failed".equals(phase) || "Unknown".equals(phase)) {
            return Optional.of(phase + detail(pod.getStatus().getMessage()));
        }
        return pod.getStatus().getContainerStatuses().stream()
                .flatMap(container -> failure(container, quotesLog(pod)).stream())
                .findFirst();
    }

    /** We leave the policy at File, where only our script writes the message, but a mutating webhook may change it. */
    private static boolean quotesLog(Pod pod) {
        return pod.getSpec().getContainers().stream()
                .anyMatch(container -> "FallbackToLogsOnError".equals(container.getTerminationMessagePolicy()));
    }

    private static Optional<String> failure(ContainerStatus container, boolean quotesLog) {
        ContainerStateWaiting waiting = container.getState().getWaiting();
        String reason = waiting == null ? "" : Objects.toString(waiting.getReason(), "");
        ContainerStateTerminated ended = reason.equals("CrashLoopBackOff")
                ? container.getLastState().getTerminated()
                : container.getState().getTerminated();
        if (ended != null) {
            return Optional.of("exited with code " + ended.getExitCode() + " (" + ended.getReason() + ")"
                    + (quotesLog ? "; see the pod's log" : detail(ended.getMessage())));
        }
        return waiting == null || ON_ITS_WAY.contains(reason)
                ? Optional.empty()
                : Optional.of(reason + detail(waiting.getMessage()));
    }

    private String delay(Pod pod) {
        Optional<PersistentVolumeClaim> unbound =
                now.claim().filter(claim -> !"Bound".equals(claim.getStatus().getPhase()));
        String claim = unbound.map(
                        it -> "the claim '" + it.getMetadata().getName() + "' is not bound" + lastWarning(it) + "; ")
                .orElse("");
        String name = "pod " + pod.getMetadata().getName();
        return claim
                + pod.getStatus().getConditions().stream()
                        .filter(condition -> condition.getType().equals("PodScheduled")
                                && condition.getStatus().equals("False"))
                        .map(condition -> name + " cannot be scheduled" + detail(condition.getMessage()))
                        .findFirst()
                        .orElseGet(() -> name + " is not ready yet" + lastWarning(pod));
    }

    /** Some causes, such as a quota or a missing storage class, show only as Events. */
    private String lastWarning(HasMetadata object) {
        return now
                .client()
                .v1()
                .events()
                .inNamespace(object.getMetadata().getNamespace())
                .withField("involvedObject.uid", object.getMetadata().getUid())
                .withField("type", "Warning")
                .list()
                .getItems()
                .stream()
                .filter(event -> !"FailedScheduling".equals(event.getReason()))
                .max(Comparator.comparing(event -> Objects.toString(event.getLastTimestamp(), "")))
                .map(PodRollout::quote)
                .map(PodRollout::detail)
                .orElse("");
    }

    /** A pod that could not be created was rejected in words that may quote its variables. */
    private static String quote(Event event) {
        String message = Objects.toString(event.getMessage(), "");
        return "FailedCreate".equals(event.getReason())
                ? Rejections.harmlessPart(message)
                        .orElse("it was rejected; kubectl describe statefulset "
                                + event.getInvolvedObject().getName() + " says why")
                : message;
    }

    private static String detail(String message) {
        return message == null || message.isBlank() ? "" : ": " + message.strip();
    }
}
