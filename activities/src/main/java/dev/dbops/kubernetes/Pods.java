package dev.dbops.kubernetes;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ObjectReference;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads a pod's status, and the metadata of any object. */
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

    /** The annotation by which a user declares that a pod's unresponsive database will not recover, so that dbops may restart the pod. */
    public static final String HUNG = "dbops.dev/hung";

    /** The finalizer that keeps a stopped pod from being replaced after a failover, and the annotation that says why. */
    public static final String FENCED = "dbops.dev/fenced";

    /** The annotation that marks an Eviction as dbops' own, which has been checked already. */
    public static final String OWN_EVICTION = "dbops.dev/own-eviction";

    private Pods() {}

    public static String name(HasMetadata object) {
        return object.getMetadata().getName();
    }

    public static List<String> names(List<? extends HasMetadata> objects) {
        return objects.stream().map(Pods::name).toList();
    }

    public static <T extends HasMetadata> Set<String> namesWhere(Collection<T> objects, Predicate<T> test) {
        return objects.stream().filter(test).map(Pods::name).collect(toSet());
    }

    public static String namespace(HasMetadata object) {
        return object.getMetadata().getNamespace();
    }

    public static String uid(HasMetadata object) {
        return object.getMetadata().getUid();
    }

    public static ObjectReference referenceTo(HasMetadata object) {
        return new ObjectReferenceBuilder()
                .withApiVersion(object.getApiVersion())
                .withKind(object.getKind())
                .withNamespace(namespace(object))
                .withName(name(object))
                .withUid(uid(object))
                .build();
    }

    public static Optional<OwnerReference> controller(HasMetadata object) {
        return object.getMetadata().getOwnerReferences().stream()
                .filter(owner -> Boolean.TRUE.equals(owner.getController()))
                .findFirst();
    }

    public static boolean finished(Pod pod) {
        return String.valueOf(status(pod).getPhase()).matches("Succeeded|Failed");
    }

    public static boolean terminating(Pod pod) {
        return pod.getMetadata().getDeletionTimestamp() != null;
    }

    public static boolean fenced(Pod pod) {
        return pod.hasFinalizer(FENCED);
    }

    public static boolean ready(Pod pod) {
        String status = condition(pod, "Ready").map(PodCondition::getStatus).orElse("");
        return !terminating(pod) && status.equals("True");
    }

    public static boolean running(Pod pod, String container) {
        return !terminating(pod)
                && statuses(pod, container).anyMatch(status -> status.getState().getRunning() != null);
    }

    /** Returns the reason that the pod cannot start, such as "cannot start: db is in CrashLoopBackOff", or empty if none is known. */
    public static Optional<String> cannotStart(Pod pod) {
        if (terminating(pod) || ready(pod)) {
            return Optional.empty();
        }
        return statuses(pod).flatMap(status -> cannotStart(status).stream()).findFirst();
    }

    /** Returns how long to let the kubelet retry a pod that cannot start. The kubelet's first retry comes after 10 s. */
    public static Duration timeToStart(Duration memberTimeout) {
        return Durations.longer(Duration.ofSeconds(15), memberTimeout.dividedBy(5));
    }

    /** Returns the name of the container that keeps the pod from starting, or empty if none. */
    public static Optional<String> failingContainer(Pod pod) {
        return statuses(pod)
                .filter(status -> cannotStart(status).isPresent())
                .map(ContainerStatus::getName)
                .findFirst();
    }

    /** Whether the host is the pod's IP address, or a DNS name that starts with the pod's name. */
    public static boolean hasAddress(Pod pod, String host) {
        return host.equals(status(pod).getPodIP()) || (host + ".").startsWith(name(pod) + ".");
    }

    public static boolean markedHung(Pod pod) {
        return hasAnnotation(pod, HUNG, "true");
    }

    /** Whether the pod's Ready condition has been false since the kubelet first set it. */
    public static boolean neverReady(Pod pod) {
        Instant changed = readinessChanged(pod).orElse(null);
        String started = status(pod).getStartTime();
        boolean sinceStart = changed == null
                || (started != null && !changed.isAfter(Instant.parse(started).plusSeconds(1)));
        return !ready(pod) && sinceStart;
    }

    public static boolean readyFor(Pod pod, Duration time) {
        Instant since = readinessChanged(pod).orElse(Instant.EPOCH);
        return ready(pod) && !since.plus(time).isAfter(Instant.now());
    }

    /** Returns the container's exit code, or empty if it has not terminated. */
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

    /** Returns the pod's init containers, followed by its regular containers. */
    public static List<Container> allContainers(PodSpec pod) {
        return Stream.concat(pod.getInitContainers().stream(), pod.getContainers().stream())
                .toList();
    }

    public static List<String> pvcNames(PodSpec pod) {
        return pod.getVolumes().stream()
                .flatMap(volume -> Stream.ofNullable(volume.getPersistentVolumeClaim()))
                .map(pvc -> pvc.getClaimName())
                .toList();
    }

    /** Returns the container's volume mount that holds the given absolute path, or empty if none. */
    public static Optional<VolumeMount> mountOf(Container container, String path) {
        return container.getVolumeMounts().stream()
                .filter(mount -> (path + "/").startsWith(mount.getMountPath().replaceAll("/+$", "") + "/"))
                .max(Comparator.comparingInt(mount -> mount.getMountPath().length()));
    }

    public static boolean hasRun(Pod pod, String container) {
        return restarts(pod, container) > 0
                || statuses(pod, container)
                        .map(status -> status.getState().getWaiting())
                        .anyMatch(waiting -> waiting == null || "CrashLoopBackOff".equals(waiting.getReason()));
    }

    public static int restarts(Pod pod, String container) {
        return statuses(pod, container)
                .mapToInt(status -> requireNonNullElse(status.getRestartCount(), 0))
                .sum();
    }

    private static Optional<Instant> readinessChanged(Pod pod) {
        return condition(pod, "Ready").map(PodCondition::getLastTransitionTime).map(Instant::parse);
    }

    /** Returns the reason that the pod is not Ready, such as "is terminating". */
    public static String whyNotReady(Pod pod) {
        return terminating(pod)
                ? (fenced(pod) ? "is fenced (see dbops failover --rejoin)" : "is terminating")
                : cannotStart(pod).or(() -> unschedulable(pod)).orElse("is not Ready");
    }

    public static Optional<String> label(HasMetadata object, String key) {
        return Optional.ofNullable(object.getMetadata().getLabels()).map(labels -> labels.get(key));
    }

    public static Optional<String> annotation(HasMetadata object, String key) {
        return Optional.ofNullable(object.getMetadata().getAnnotations()).map(annotations -> annotations.get(key));
    }

    public static boolean hasLabel(HasMetadata object, String key, String value) {
        return label(object, key).equals(Optional.of(value));
    }

    public static boolean hasAnnotation(HasMetadata object, String key, String value) {
        return annotation(object, key).equals(Optional.of(value));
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

    /** Returns the kubelet's message for a waiting container. Runtime errors are redacted, as they can quote the command line and environment. */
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
        return status(pod).getConditions().stream()
                .filter(condition -> type.equals(condition.getType()))
                .findFirst();
    }

    public static Stream<ContainerStatus> statuses(Pod pod) {
        PodStatus all = status(pod);
        return Stream.concat(all.getInitContainerStatuses().stream(), all.getContainerStatuses().stream())
                .filter(status -> status.getState() != null);
    }

    public static Stream<ContainerStatus> statuses(Pod pod, String container) {
        return statuses(pod).filter(status -> status.getName().equals(container));
    }

    /** Returns the container's current terminated state, or else the one before its last restart, or empty if it has never terminated. */
    public static Optional<ContainerStateTerminated> lastExit(ContainerStatus status) {
        return Optional.ofNullable(status.getState())
                .map(ContainerState::getTerminated)
                .or(() -> Optional.ofNullable(status.getLastState()).map(ContainerState::getTerminated));
    }

    private static PodStatus status(Pod pod) {
        return requireNonNullElse(pod.getStatus(), new PodStatus());
    }

    /** Returns the metadata of a new object that Kubernetes deletes with its owner. */
    public static ObjectMeta ownedBy(HasMetadata owner, String name) {
        return new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(namespace(owner))
                .addNewOwnerReference()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(name(owner))
                .withUid(uid(owner))
                .endOwnerReference()
                .build();
    }
}
