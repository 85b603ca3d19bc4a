package dev.dbops.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a pod's status. */
public final class Pods {
    private static final Set<String> CANNOT_START = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "CreateContainerConfigError",
            "CreateContainerError",
            "RunContainerError",
            "CrashLoopBackOff");

    /** A pod annotation which declares that its unresponsive database will not recover, and may be restarted. */
    public static final String HUNG = "dbops.dev/hung";

    private Pods() {}

    public static String name(HasMetadata object) {
        return object.getMetadata().getName();
    }

    public static boolean terminating(Pod pod) {
        return pod.getMetadata().getDeletionTimestamp() != null;
    }

    public static boolean ready(Pod pod) {
        return !terminating(pod)
                && condition(pod, "Ready")
                        .map(PodCondition::getStatus)
                        .orElse("")
                        .equals("True");
    }

    public static boolean running(Pod pod, String container) {
        return !terminating(pod)
                && statuses(pod, container).anyMatch(status -> status.getState().getRunning() != null);
    }

    /** Why the pod clearly cannot start, if so. Completes a sentence that starts with the pod's name. */
    public static Optional<String> cannotStart(Pod pod) {
        if (terminating(pod) || ready(pod)) {
            return Optional.empty();
        }
        return statuses(pod).flatMap(status -> cannotStart(status).stream()).findFirst();
    }

    /** How long to let the kubelet retry a pod that cannot start. Its first retry comes after 10 s. */
    public static Duration timeToStart(Duration memberTimeout) {
        return Durations.longer(Duration.ofSeconds(15), memberTimeout.dividedBy(5));
    }

    /** The container that keeps the pod from starting, if one does. */
    public static Optional<String> failingContainer(Pod pod) {
        return statuses(pod)
                .filter(status -> cannotStart(status).isPresent())
                .map(ContainerStatus::getName)
                .findFirst();
    }

    public static boolean markedHung(Pod pod) {
        return annotation(pod, HUNG).filter("true"::equals).isPresent();
    }

    /** Whether the pod's Ready condition has been false since the kubelet first set it. */
    public static boolean neverReady(Pod pod) {
        Optional<Instant> changed = readinessChanged(pod);
        String started = pod.getStatus() == null ? null : pod.getStatus().getStartTime();
        return !ready(pod)
                && (changed.isEmpty()
                        || (started != null
                                && !changed.get().isAfter(Instant.parse(started).plusSeconds(1))));
    }

    public static boolean readyFor(Pod pod, Duration time) {
        return ready(pod)
                && readinessChanged(pod)
                        .filter(since -> since.plus(time).isAfter(Instant.now()))
                        .isEmpty();
    }

    /** Empty until the container has ended. */
    public static Optional<Integer> exitCode(Pod pod, String container) {
        return statuses(pod, container)
                .flatMap(status -> Stream.ofNullable(status.getState().getTerminated()))
                .map(terminated -> terminated.getExitCode())
                .findFirst();
    }

    public static Container container(Pod pod, String name) {
        return pod.getSpec().getContainers().stream()
                .filter(container -> container.getName().equals(name))
                .findFirst()
                .orElse(pod.getSpec().getContainers().get(0));
    }

    /** The mount that contains an absolute path. */
    public static Optional<VolumeMount> mountOf(Container container, String path) {
        return container.getVolumeMounts().stream()
                .filter(mount -> (path + "/").startsWith(mount.getMountPath().replaceAll("/+$", "") + "/"))
                .max(Comparator.comparingInt(mount -> mount.getMountPath().length()));
    }

    /** Whether the container has ever been started in this pod. */
    public static boolean hasRun(Pod pod, String container) {
        return restarts(pod, container) > 0
                || statuses(pod, container)
                        .map(status -> status.getState().getWaiting())
                        .anyMatch(waiting -> waiting == null || "CrashLoopBackOff".equals(waiting.getReason()));
    }

    /** The container's restart count. */
    public static int restarts(Pod pod, String container) {
        return statuses(pod, container)
                .mapToInt(status -> requireNonNullElse(status.getRestartCount(), 0))
                .sum();
    }

    private static Optional<Instant> readinessChanged(Pod pod) {
        return condition(pod, "Ready").map(PodCondition::getLastTransitionTime).map(Instant::parse);
    }

    /** Why the pod is not Ready. Completes a sentence that starts with the pod's name. */
    public static String whyNotReady(Pod pod) {
        return terminating(pod)
                ? "is terminating"
                : cannotStart(pod).or(() -> unschedulable(pod)).orElse("is not Ready");
    }

    public static Optional<String> label(HasMetadata object, String key) {
        return Optional.ofNullable(object.getMetadata().getLabels()).map(labels -> labels.get(key));
    }

    public static Optional<String> annotation(HasMetadata object, String key) {
        return Optional.ofNullable(object.getMetadata().getAnnotations()).map(annotations -> annotations.get(key));
    }

    private static Optional<String> cannotStart(ContainerStatus status) {
        ContainerStateWaiting waiting = status.getState().getWaiting();
        if (waiting != null && waiting.getReason() != null && CANNOT_START.contains(waiting.getReason())) {
            return Optional.of("cannot start: " + status.getName() + " is in " + waiting.getReason()
                    + detail(waiting).map(words -> " (" + words + ")").orElse(""));
        }
        var exited = status.getState().getTerminated();
        return exited != null && exited.getExitCode() != 0 && requireNonNullElse(status.getRestartCount(), 0) > 0
                ? Optional.of("cannot start: " + status.getName() + " keeps exiting with code " + exited.getExitCode())
                : Optional.empty();
    }

    /** Redacts the container runtime's errors, which can quote the command line and the environment. */
    private static Optional<String> detail(ContainerStateWaiting waiting) {
        Optional<String> message = Optional.ofNullable(waiting.getMessage());
        return waiting.getReason().contains("Image") || waiting.getReason().equals("CreateContainerConfigError")
                ? message
                : message.flatMap(Redactor::errors);
    }

    public static Optional<String> unschedulable(Pod pod) {
        return condition(pod, "PodScheduled")
                .filter(scheduled -> "Unschedulable".equals(scheduled.getReason()))
                .map(scheduled -> "cannot be scheduled (" + scheduled.getMessage() + ")");
    }

    private static Optional<PodCondition> condition(Pod pod, String type) {
        return pod.getStatus() == null
                ? Optional.empty()
                : pod.getStatus().getConditions().stream()
                        .filter(condition -> type.equals(condition.getType()))
                        .findFirst();
    }

    public static Stream<ContainerStatus> statuses(Pod pod) {
        return pod.getStatus() == null
                ? Stream.empty()
                : Stream.concat(
                                pod.getStatus().getInitContainerStatuses().stream(),
                                pod.getStatus().getContainerStatuses().stream())
                        .filter(status -> status.getState() != null);
    }

    private static Stream<ContainerStatus> statuses(Pod pod, String container) {
        return statuses(pod).filter(status -> status.getName().equals(container));
    }
}
