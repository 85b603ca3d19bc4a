package dev.dbops.kubernetes;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a pod's status. */
public final class Pods {
    private static final Set<String> HOPELESS = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "CreateContainerConfigError",
            "CreateContainerError",
            "RunContainerError",
            "CrashLoopBackOff");

    /** Time for an autoscaler to add a node, or a provisioner a volume. */
    private static final Duration TIME_TO_SCHEDULE = Duration.ofSeconds(90);

    private Pods() {}

    public static String name(HasMetadata object) {
        return object.getMetadata().getName();
    }

    public static boolean leaving(Pod pod) {
        return pod.getMetadata().getDeletionTimestamp() != null;
    }

    public static boolean ready(Pod pod) {
        return !leaving(pod)
                && condition(pod, "Ready")
                        .filter(ready -> "True".equals(ready.getStatus()))
                        .isPresent();
    }

    public static boolean running(Pod pod, String container) {
        return !leaving(pod)
                && statuses(pod)
                        .anyMatch(status -> status.getName().equals(container)
                                && status.getState().getRunning() != null);
    }

    /** Why the pod plainly cannot start, if so, as the end of a sentence that begins with its name. */
    public static Optional<String> cannotStart(Pod pod) {
        if (leaving(pod) || ready(pod)) {
            return Optional.empty();
        }
        return statuses(pod)
                .flatMap(status -> cannotStart(status).stream())
                .findFirst()
                .or(() -> unschedulable(pod)
                        .filter(reason -> Instant.parse(pod.getMetadata().getCreationTimestamp())
                                .plus(TIME_TO_SCHEDULE)
                                .isBefore(Instant.now())));
    }

    /** Why the pod is not Ready, in the same form. */
    public static String whyNotReady(Pod pod) {
        return leaving(pod)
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
        if (waiting != null && waiting.getReason() != null && HOPELESS.contains(waiting.getReason())) {
            return Optional.of("cannot start: " + status.getName() + " is in " + waiting.getReason()
                    + (waiting.getMessage() == null ? "" : " (" + waiting.getMessage() + ")"));
        }
        boolean crashedAgain = status.getState().getTerminated() != null
                && status.getState().getTerminated().getExitCode() != 0
                && requireNonNullElse(status.getRestartCount(), 0) > 0;
        return crashedAgain
                ? Optional.of("cannot start: " + status.getName() + " keeps exiting with code "
                        + status.getState().getTerminated().getExitCode())
                : Optional.empty();
    }

    private static Optional<String> unschedulable(Pod pod) {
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

    private static Stream<ContainerStatus> statuses(Pod pod) {
        return pod.getStatus() == null
                ? Stream.empty()
                : Stream.concat(
                                pod.getStatus().getInitContainerStatuses().stream(),
                                pod.getStatus().getContainerStatuses().stream())
                        .filter(status -> status.getState() != null);
    }
}
