package dev.dbops.managementcenter.kubernetes;

import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.managementcenter.Readiness;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Checks whether Management Center's pod is ready, and explains why not. Deletes a pod that is outdated and not ready. */
record PodRollout(Snapshot now) {
    private static final Set<String> STARTING_REASONS = Set.of("", "ContainerCreating", "PodInitializing");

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
            return Readiness.starting("waiting for the old pod " + name + " to terminate");
        }
        if (!status.getUpdateRevision().equals(pod.getMetadata().getLabels().get("controller-revision-hash"))) {
            // The StatefulSet controller never replaces an unready pod, even after its template is fixed.
            if (!Pods.ready(pod)) {
                OwnedObjects.deleteUnchanged(now.client().resource(pod), pod);
            }
            return Readiness.starting("waiting for the old pod " + name + " to terminate");
        }
        if (Pods.ready(pod)) {
            return Readiness.READY;
        }
        return failure(pod)
                .map(cause -> Readiness.broken("pod " + name + ": " + cause))
                .orElseGet(() -> Readiness.starting(whyNotReady(pod)));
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

    /**
     * Returns whether the pod's termination message may quote its log, which must stay out of the status. Normally only init.sh
     * writes that message, but a mutating webhook may set terminationMessagePolicy to FallbackToLogsOnError.
     */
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
        return waiting == null || STARTING_REASONS.contains(reason)
                ? Optional.empty()
                : Optional.of(reason + detail(waiting.getMessage()));
    }

    private String whyNotReady(Pod pod) {
        String pvc = now.claim()
                .filter(claim -> !"Bound".equals(claim.getStatus().getPhase()))
                .map(claim ->
                        "the PVC '" + claim.getMetadata().getName() + "' is not bound" + lastWarning(claim) + "; ")
                .orElse("");
        String prefix = pvc + "pod " + pod.getMetadata().getName();
        for (PodCondition condition : pod.getStatus().getConditions()) {
            if (condition.getType().equals("PodScheduled")
                    && condition.getStatus().equals("False")) {
                return prefix + " cannot be scheduled" + detail(condition.getMessage());
            }
        }
        return prefix + " is not ready yet" + lastWarning(pod);
    }

    /** Returns the object's latest Warning Event as a message suffix, or "". Causes such as a quota or a missing StorageClass show only there. */
    private String lastWarning(HasMetadata object) {
        var events = now.client().v1().events().inNamespace(object.getMetadata().getNamespace());
        return events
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

    /** Returns the Event's message. A FailedCreate Event may quote the pod's environment variables, so only phrases known to be safe are kept. */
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
