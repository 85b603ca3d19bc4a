package dev.dbops.engine;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Site;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Whether what a database writes outlives its pod. */
public final class Storage {
    /** On a workload: where its data is, for when the database cannot be asked. */
    private static final String DIRECTORY = "dbops.dev/data-directory";

    private static final Pattern SCRATCH = Pattern.compile("/(dev|etc|tmp|run|var/(tmp|run|log))(/.*)?");

    private Storage() {}

    /**
     * By member, why its files may not outlive its pod.
     *
     * @param directories where a member keeps its data; none where that is not known
     */
    public static Map<String, String> unsaved(Site site, String container, Function<Pod, List<String>> directories) {
        Map<String, String> unsaved = new TreeMap<>();
        for (Pod pod : site.state().pods()) {
            List<String> known =
                    directories.apply(pod).stream().filter(Storage::isPath).toList();
            List<String> paths = known.isEmpty()
                    ? Pods.annotation(site.state().resource(), DIRECTORY)
                            .map(String::strip)
                            .filter(Storage::isPath)
                            .stream()
                            .toList()
                    : known;
            unsaved(pod, Pods.container(pod, container), paths).ifPresent(why -> unsaved.put(Pods.name(pod), why));
        }
        return unsaved;
    }

    /** Without an absolute path to go by, any lasting volume of the container counts. */
    public static boolean outlivesPod(Pod pod, Container container, Optional<String> directory) {
        return directory
                .filter(Storage::isPath)
                .map(path -> Pods.mountOf(container, path)
                        .filter(mount -> lasts(pod, mount))
                        .isPresent())
                .orElseGet(() -> container.getVolumeMounts().stream().anyMatch(mount -> lasts(pod, mount)));
    }

    /** Whether the container has any volume that it could write data to. */
    public static boolean hasVolume(Pod pod, Container container) {
        return container.getVolumeMounts().stream().anyMatch(mount -> lasts(pod, mount) || mayHoldData(pod, mount));
    }

    static Optional<String> unsaved(Pod pod, Container container, List<String> directories) {
        if (!directories.isEmpty()) {
            return directories.stream()
                    .filter(path -> !outlivesPod(pod, container, Optional.of(path)))
                    .map(path -> "keeps its data in " + path + ", which is on no persistent volume")
                    .findFirst();
        } else if (!outlivesPod(pod, container, Optional.empty())) {
            return Optional.of("has no persistent volume");
        }
        return container.getVolumeMounts().stream()
                .filter(mount -> !lasts(pod, mount) && mayHoldData(pod, mount))
                .map(mount -> "may keep its data in " + mount.getMountPath()
                        + ", which is on no persistent volume (if it does not, name the directory in the annotation "
                        + DIRECTORY + ")")
                .findFirst();
    }

    private static boolean isPath(String text) {
        return text.startsWith("/") && !text.contains("$");
    }

    private static boolean mayHoldData(Pod pod, VolumeMount mount) {
        return !SCRATCH.matcher(mount.getMountPath()).matches()
                && writable(pod, mount)
                        .filter(volume ->
                                any(volume.getEmptyDir(), volume.getEphemeral(), volume.getHostPath(), volume.getCsi()))
                        .isPresent();
    }

    /** A host path is found again only by a pod that must return to the same node. */
    private static boolean lasts(Pod pod, VolumeMount mount) {
        Map<String, String> placement = requireNonNullElse(pod.getSpec().getNodeSelector(), Map.of());
        return writable(pod, mount)
                .filter(volume ->
                        any(volume.getPersistentVolumeClaim(), volume.getNfs(), volume.getIscsi(), volume.getFc())
                                || (volume.getHostPath() != null && placement.containsKey("kubernetes.io/hostname")))
                .isPresent();
    }

    private static Optional<Volume> writable(Pod pod, VolumeMount mount) {
        return pod.getSpec().getVolumes().stream()
                .filter(volume -> volume.getName().equals(mount.getName()) && !Boolean.TRUE.equals(mount.getReadOnly()))
                .findFirst();
    }

    private static boolean any(@Nullable Object... sources) {
        return Stream.of(sources).anyMatch(Objects::nonNull);
    }
}
