package dev.dbops.engine;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Parallel;
import dev.dbops.component.ComponentState;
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

/** Whether what a database writes outlives its pod. */
public final class Storage {
    /** On a workload: where its data is, for when the database cannot be asked. */
    private static final String DIRECTORY = "dbops.dev/data-directory";

    /** On a workload or an operator's resource: its pods hold nothing that matters. */
    private static final String STATELESS = "dbops.dev/stateless";

    private static final Pattern SCRATCH = Pattern.compile(
            "/(dev|etc|tmp|run|var/(tmp|run|log|cache))(/.*)?|.*/(tmp|temp|logs?|run|cache|conf(ig|\\.d)?|etc|plugins|certs|tls|sockets?|scripts|bin)/?");

    /** Where an unknown program is likely to keep data. */
    private static final Pattern DATA = Pattern.compile(
            "(?i)/(var/lib|bitnami)/.*|.*(data|\\bdb|db\\b|stor(e|age)|persist|state|journal|wal\\b).*");

    private Storage() {}

    public static boolean declaredStateless(HasMetadata resource) {
        return Pods.annotation(resource, STATELESS)
                .map(String::strip)
                .filter("true"::equalsIgnoreCase)
                .isPresent();
    }

    /**
     * By member, why its files may not outlive its pod.
     *
     * @param directories where a member keeps its data; none where that is not known
     */
    public static Map<String, String> unsaved(
            ComponentState state, String container, Function<Pod, List<String>> directories) {
        return unsaved(state, container, directories, mount -> true);
    }

    /** The same for a program of which nothing is known. Its data is taken to be in the container that has a persistent volume. */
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
        List<String> annotated =
                Pods.annotation(state.resource(), DIRECTORY).map(String::strip).filter(Storage::isPath).stream()
                        .toList();
        List<List<String>> paths = pods.stream()
                .map(pod ->
                        directories.apply(pod).stream().filter(Storage::isPath).toList())
                .map(known -> known.isEmpty() ? annotated : known)
                .toList();
        Predicate<Pod> worthAsking = pod -> Pods.running(pod, container)
                && !Pods.markedHung(pod)
                && outlivesPod(pod, Pods.container(pod, container), Optional.empty());
        List<Optional<RealMounts>> answers = Parallel.map(
                pods,
                pod -> worthAsking.test(pod)
                        ? RealMounts.ask(state, pod, Pods.container(pod, container), paths.get(pods.indexOf(pod)))
                        : Optional.empty());
        // A member that cannot be asked is taken to be set up as those that can.
        Optional<RealMounts> usual = answers.stream().flatMap(Optional::stream).findFirst();
        NextPod next = NextPod.of(state);
        Map<String, String> unsaved = new TreeMap<>();
        for (int index = 0; index < pods.size(); index++) {
            Pod pod = pods.get(index);
            Optional<RealMounts> real = answers.get(index).or(() -> usual);
            Optional<String> moved = isFromTemplate(state, pod)
                    ? MovedData.of(
                            next,
                            pod,
                            state.outdated().contains(Pods.name(pod)),
                            Pods.container(pod, container),
                            paths.get(index),
                            answers.get(index).orElse(RealMounts.AS_DECLARED))
                    : Optional.empty();
            unsaved(pod, Pods.container(pod, container), paths.get(index), real.orElse(RealMounts.AS_DECLARED), suspect)
                    .or(() -> moved)
                    .or(() -> Optional.of("did not show its mounts, so where its data is cannot be told")
                            .filter(why -> real.isEmpty() && worthAsking.test(pod)))
                    .ifPresent(why -> unsaved.put(Pods.name(pod), why));
        }
        return unsaved;
    }

    /** An operator gives each pod volumes of its own.  */
    private static boolean isFromTemplate(ComponentState state, Pod pod) {
        HasMetadata workload = state.resource();
        return workload instanceof Deployment
                || (workload instanceof StatefulSet && pod.hasOwnerReferenceFor(workload));
    }

    /** By the spec alone. Without an absolute path to go by, any lasting volume of the container counts. */
    public static boolean outlivesPod(Pod pod, Container container, Optional<String> directory) {
        return directory
                .filter(Storage::isPath)
                .map(path -> Pods.mountOf(container, path)
                        .filter(mount -> lasts(pod.getSpec(), mount))
                        .isPresent())
                .orElseGet(() -> container.getVolumeMounts().stream().anyMatch(mount -> lasts(pod.getSpec(), mount)));
    }

    /** Whether the pod has a persistent volume, or another one where data is usually kept. */
    static boolean hasDataVolume(PodSpec pod) {
        return mounts(pod)
                .anyMatch(mount -> lasts(pod, mount)
                        || (mayHoldData(pod, mount)
                                && DATA.matcher(mount.getMountPath()).matches()));
    }

    /** Whether two pods of this template would write to the same files. */
    public static boolean sharesVolume(PodSpec template) {
        return mounts(template)
                .filter(mount -> mount.getSubPathExpr() == null)
                .anyMatch(mount -> lasts(template, mount)
                        || (mayHoldData(template, mount)
                                && writable(template, mount)
                                        .filter(volume -> volume.getHostPath() != null)
                                        .isPresent()));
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
        return Stream.concat(declared, ofImage)
                .filter(path -> !real.empty().contains(real.real(path)))
                .map(path -> "may keep its data in " + path + ", which is "
                        + (real.imageVolumes().contains(path) ? "a VOLUME of its image, and so " : "")
                        + "on no persistent volume (if it does not, name the directory in the annotation " + DIRECTORY
                        + ")")
                .findFirst();
    }

    /** The innermost mount counts, whoever made it. */
    private static Optional<String> unsaved(Pod pod, Container container, String directory, RealMounts real) {
        Optional<VolumeMount> mount = container.getVolumeMounts().stream()
                .filter(each -> isWithin(directory, real.real(each.getMountPath())))
                .max(Comparator.comparingInt(
                        each -> real.real(each.getMountPath()).length()));
        String mountPoint = mount.map(each -> real.real(each.getMountPath())).orElse("/");
        Optional<String> imageVolume = real.imageVolumes().stream()
                .filter(point -> isWithin(directory, point) && isWithin(point, mountPoint))
                .findFirst();
        if (imageVolume.isEmpty()
                && mount.filter(each -> lasts(pod.getSpec(), each)).isPresent()) {
            return Optional.empty();
        }
        return Optional.of("keeps its data in " + directory + ", which is on no persistent volume"
                + imageVolume
                        .map(point -> " (the image declares " + point
                                + " a VOLUME, so a PVC must be mounted at that very path)")
                        .orElse(""));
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
        return !SCRATCH.matcher(mount.getMountPath()).matches()
                && writable(pod, mount)
                        .filter(volume ->
                                any(volume.getEmptyDir(), volume.getEphemeral(), volume.getHostPath(), volume.getCsi()))
                        .isPresent();
    }

    /** A host path is found again only by a pod that must return to the same node. */
    private static boolean lasts(PodSpec pod, VolumeMount mount) {
        Map<String, String> placement = requireNonNullElse(pod.getNodeSelector(), Map.of());
        return writable(pod, mount)
                .filter(volume ->
                        any(volume.getPersistentVolumeClaim(), volume.getNfs(), volume.getIscsi(), volume.getFc())
                                || (volume.getHostPath() != null && placement.containsKey("kubernetes.io/hostname")))
                .isPresent();
    }

    private static Optional<Volume> writable(PodSpec pod, VolumeMount mount) {
        return pod.getVolumes().stream()
                .filter(volume -> volume.getName().equals(mount.getName()) && !Boolean.TRUE.equals(mount.getReadOnly()))
                .findFirst();
    }

    private static boolean any(@Nullable Object... sources) {
        return Stream.of(sources).anyMatch(Objects::nonNull);
    }
}
