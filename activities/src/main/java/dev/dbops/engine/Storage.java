package dev.dbops.engine;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Parallel;
import dev.dbops.component.ComponentState;
import dev.dbops.container.Containers;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks whether a database's files survive the deletion of its pod. */
public final class Storage {
    /** The workload annotation in which the user names the data directory, for when the database cannot be asked for it. */
    private static final String DIRECTORY = "dbops.dev/data-directory";

    /** The annotation, on a workload or an operator's resource, with which the user declares that the pods hold no data that matters. */
    private static final String STATELESS = "dbops.dev/stateless";

    private static final Pattern SCRATCH = Pattern.compile(
            "/(dev|etc|tmp|run|var/(tmp|run|log|cache))(/.*)?|.*/(tmp|temp|logs?|run|cache|conf(ig|\\.d)?|etc|plugins|certs|tls|sockets?|scripts|bin)/?");

    /** Matches the paths where an unrecognised program is likely to keep its data. */
    private static final Pattern DATA = Pattern.compile(
            "(?i)/(var/lib|bitnami)/.*|.*(data|\\bdb|db\\b|stor(e|age)|persist|state|journal|wal\\b).*");

    private Storage() {}

    public static boolean declaredStateless(HasMetadata resource) {
        String value = Pods.annotation(resource, STATELESS).orElse("");
        return value.strip().equalsIgnoreCase("true");
    }

    /**
     * Returns the members whose data may be lost if their pod is deleted, each with the reason.
     *
     * @param directories gives a member's data directories, or an empty list if they are unknown
     */
    public static Map<String, String> unsaved(
            ComponentState state, String container, Function<Pod, List<String>> directories) {
        return unsaved(state, container, directories, mount -> true);
    }

    /** Returns the pods of an unrecognised program that may lose data when deleted. Checks the container that has a persistent volume. */
    static Map<String, String> unsavedByUnknown(ComponentState state) {
        String container = state.pods().stream()
                .flatMap(pod ->
                        pod.getSpec().getContainers().stream().filter(each -> outlivesPod(pod, each, Optional.empty())))
                .findFirst()
                .orElse(state.podSpec().getContainers().get(0))
                .getName();
        Map<String, String> unsaved = unsaved(state, container, pod -> List.of(), DATA.asMatchPredicate());
        unsaved.replaceAll((pod, why) -> why + " (if it holds nothing that matters, annotate "
                + state.workload().title() + " with " + STATELESS + "=true)");
        return unsaved;
    }

    private static Map<String, String> unsaved(
            ComponentState state,
            String container,
            Function<Pod, List<String>> directories,
            Predicate<String> suspect) {
        List<Pod> pods = state.pods();
        String annotation =
                Pods.annotation(state.resource(), DIRECTORY).orElse("").strip();
        List<String> annotated = isPath(annotation) ? List.of(annotation) : List.of();
        List<List<String>> paths = pods.stream()
                .map(pod ->
                        directories.apply(pod).stream().filter(Storage::isPath).toList())
                .map(known -> known.isEmpty() ? annotated : known)
                .toList();
        Predicate<Pod> worthAsking = pod -> Pods.running(pod, container)
                && !Pods.markedHung(pod)
                && outlivesPod(pod, Pods.container(pod, container), Optional.empty());
        Function<Pod, Optional<RealMounts>> ask =
                pod -> RealMounts.ask(state, pod, Pods.container(pod, container), paths.get(pods.indexOf(pod)));
        List<Optional<RealMounts>> answers =
                Parallel.map(pods, pod -> worthAsking.test(pod) ? ask.apply(pod) : Optional.empty());
        // A member that does not respond is assumed to have the same mounts as the others.
        Optional<RealMounts> usual = answers.stream().flatMap(Optional::stream).findFirst();
        NextPod next = NextPod.of(state);
        Map<String, String> unsaved = new TreeMap<>();
        for (int index = 0; index < pods.size(); index++) {
            Pod pod = pods.get(index);
            String name = Pods.name(pod);
            Container own = Pods.container(pod, container);
            Optional<RealMounts> real = answers.get(index).or(() -> usual);
            RealMounts ownMounts = answers.get(index).orElse(RealMounts.AS_DECLARED);
            Optional<String> moved = isFromTemplate(state, pod)
                    ? moved(next, pod, state.outdated().contains(name), own, paths.get(index), ownMounts)
                    : Optional.empty();
            Optional<String> why = unsaved(pod, own, paths.get(index), real.orElse(RealMounts.AS_DECLARED), suspect)
                    .or(() -> moved);
            if (why.isPresent()) {
                unsaved.put(name, why.get());
            } else if (real.isEmpty() && worthAsking.test(pod)) {
                unsaved.put(name, "could not list its mounts, so the location of its data is unknown");
            }
        }
        return unsaved;
    }

    /** Whether the pod's volumes come from the workload's template. False for a pod that an operator creates with volumes of its choice. */
    private static boolean isFromTemplate(ComponentState state, Pod pod) {
        HasMetadata workload = state.resource();
        return workload instanceof Deployment
                || (workload instanceof StatefulSet && pod.hasOwnerReferenceFor(workload));
    }

    /** Whether the pod spec puts the directory on a persistent volume. If no absolute path is given, any persistent mount counts. */
    public static boolean outlivesPod(Pod pod, Container container, Optional<String> directory) {
        Stream<VolumeMount> mounts = directory.isPresent() && isPath(directory.get())
                ? Pods.mountOf(container, directory.get()).stream()
                : container.getVolumeMounts().stream();
        return mounts.anyMatch(mount -> lasts(pod.getSpec(), mount));
    }

    /** Whether the pod has a persistent volume, or an ephemeral volume mounted at a typical data path such as /var/lib/mysql. */
    static boolean hasDataVolume(PodSpec pod) {
        Predicate<VolumeMount> atDataPath =
                mount -> DATA.matcher(mount.getMountPath()).matches();
        return mounts(pod).anyMatch(mount -> lasts(pod, mount) || (mayHoldData(pod, mount) && atDataPath.test(mount)));
    }

    /** Whether two pods of this template would write to the same files. */
    public static boolean sharesVolume(PodSpec template) {
        Predicate<VolumeMount> onHost = mount -> writable(template, mount).getHostPath() != null;
        return mounts(template)
                .filter(mount -> mount.getSubPathExpr() == null)
                .anyMatch(mount -> lasts(template, mount) || (mayHoldData(template, mount) && onHost.test(mount)));
    }

    static Optional<String> unsaved(
            Pod pod, Container container, List<String> directories, RealMounts real, Predicate<String> suspect) {
        if (!directories.isEmpty()) {
            return directories.stream()
                    .map(real::real)
                    .flatMap(path -> unsaved(pod, container, path, real).stream())
                    .findFirst();
        } else if (!outlivesPod(pod, container, Optional.empty())) {
            return Optional.of("has no persistent volume");
        }
        Stream<String> declared = container.getVolumeMounts().stream()
                .filter(mount -> !lasts(pod.getSpec(), mount) && mayHoldData(pod.getSpec(), mount))
                .map(VolumeMount::getMountPath)
                .filter(suspect);
        Stream<String> ofImage = real.imageVolumes().stream()
                .filter(path -> !SCRATCH.matcher(path).matches())
                .filter(suspect.or(path -> outlivesPod(pod, container, Optional.of(path))));
        String advice = " (if its data is elsewhere, name that directory in the annotation " + DIRECTORY + ")";
        return Stream.concat(declared, ofImage)
                .filter(path -> !real.empty().contains(real.real(path)))
                .map(path -> "may keep its data in " + path + ", which is "
                        + (real.imageVolumes().contains(path) ? "a VOLUME of its image, and so " : "")
                        + "not on a persistent volume" + advice)
                .findFirst();
    }

    /** Returns the reason that the directory is not persistent, if any. The innermost mount decides, even if it is an image's VOLUME. */
    private static Optional<String> unsaved(Pod pod, Container container, String directory, RealMounts real) {
        Function<VolumeMount, String> pointOf = each -> real.real(each.getMountPath());
        Optional<VolumeMount> mount = container.getVolumeMounts().stream()
                .filter(each -> isWithin(directory, pointOf.apply(each)))
                .max(Comparator.comparing(pointOf.andThen(String::length)));
        String mountPoint = mount.map(pointOf).orElse("/");
        Optional<String> imageVolume = real.imageVolumes().stream()
                .filter(point -> isWithin(directory, point) && isWithin(point, mountPoint))
                .findFirst();
        if (imageVolume.isEmpty() && mount.isPresent() && lasts(pod.getSpec(), mount.get())) {
            return Optional.empty();
        }
        String hint = imageVolume.isEmpty()
                ? ""
                : " (the image declares " + imageVolume.get()
                        + " as a VOLUME, so a PVC must be mounted at exactly that path)";
        return Optional.of("keeps its data in " + directory + ", which is not on a persistent volume" + hint);
    }

    static boolean isWithin(String path, String directory) {
        return (path + "/").startsWith(directory.replaceAll("/+$", "") + "/");
    }

    private static boolean isPath(String text) {
        return text.startsWith("/") && !text.contains("$");
    }

    private static Stream<VolumeMount> mounts(PodSpec pod) {
        return pod.getContainers().stream().flatMap(container -> container.getVolumeMounts().stream());
    }

    private static boolean mayHoldData(PodSpec pod, VolumeMount mount) {
        Volume volume = writable(pod, mount);
        return !SCRATCH.matcher(mount.getMountPath()).matches()
                && any(volume.getEmptyDir(), volume.getEphemeral(), volume.getHostPath(), volume.getCsi());
    }

    /** Whether the mount is persistent. A hostPath counts only if the pod is pinned to its node. */
    private static boolean lasts(PodSpec pod, VolumeMount mount) {
        Map<String, String> placement = requireNonNullElse(pod.getNodeSelector(), Map.of());
        Volume volume = writable(pod, mount);
        return any(volume.getPersistentVolumeClaim(), volume.getNfs(), volume.getIscsi(), volume.getFc())
                || (volume.getHostPath() != null && placement.containsKey("kubernetes.io/hostname"));
    }

    /** Returns the mount's volume, or an empty Volume if the mount is read-only. */
    private static Volume writable(PodSpec pod, VolumeMount mount) {
        boolean readOnly = Boolean.TRUE.equals(mount.getReadOnly());
        return readOnly ? new Volume() : Containers.volumeOf(pod, mount).orElseGet(Volume::new);
    }

    private static boolean any(@Nullable Object... sources) {
        return Stream.of(sources).anyMatch(Objects::nonNull);
    }

    /**
     * Describes any persistent data that a recreated pod would not find, because a mount or a variable such as PGDATA has changed.
     *
     * @param directories the data directories; empty if unknown
     */
    private static Optional<String> moved(
            NextPod next, Pod pod, boolean outdated, Container container, List<String> directories, RealMounts real) {
        Map<String, String> variables = new TreeMap<>(real.variables());
        variables.values().removeIf(path -> !outlivesPod(pod, container, Optional.of(path)));
        if (!directories.isEmpty()) {
            variables.values().removeIf(path -> directories.stream().noneMatch(data -> isWithin(data, path)));
        }
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            String nextPath = next.variable(next.container(container.getName()), variable.getKey())
                    .orElse(variable.getValue());
            if (!next.findsAgain(pod, container.getName(), variable.getValue(), nextPath)) {
                return Optional.of("keeps its data in " + variable.getValue() + ", but once the pod is recreated, "
                        + variable.getKey() + " points elsewhere");
            }
        }
        Stream<String> paths = directories.isEmpty()
                ? container.getVolumeMounts().stream().map(VolumeMount::getMountPath)
                : directories.stream();
        // Check only pods from an older template. On a current pod, any difference from the template comes from an
        // admission webhook, which will change the next pod in the same way.
        return paths.filter(path -> outdated && outlivesPod(pod, container, Optional.of(path)))
                .filter(path ->
                        variables.values().stream().noneMatch(named -> isWithin(path, named) || isWithin(named, path)))
                .filter(path -> !next.findsAgain(pod, container.getName(), path, path))
                .map(
                        path -> "keeps its data in " + path
                                + ", but the pod template has changed: at that path, its next pod would have another volume, or none")
                .findFirst();
    }
}
