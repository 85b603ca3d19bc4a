package dev.dbops.engine;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether what a database writes outlives its pod. */
public final class Storage {
    private Storage() {}

    /** Without an absolute path to go by, any lasting volume of the container counts. */
    public static boolean outlivesPod(Pod pod, Container container, Optional<String> directory) {
        Optional<String> path = directory.filter(name -> name.startsWith("/") && !name.contains("$"));
        Stream<VolumeMount> mounts = container.getVolumeMounts().stream();
        return path.isEmpty()
                ? mounts.anyMatch(mount -> lasts(pod, mount))
                : mounts.filter(mount -> (path.get() + "/")
                                .startsWith(mount.getMountPath().replaceAll("/?$", "") + "/"))
                        .max(Comparator.comparingInt(
                                mount -> mount.getMountPath().length()))
                        .filter(mount -> lasts(pod, mount))
                        .isPresent();
    }

    private static boolean lasts(Pod pod, VolumeMount mount) {
        return pod.getSpec().getVolumes().stream()
                .filter(volume -> volume.getName().equals(mount.getName()))
                .anyMatch(volume -> Stream.of(
                                volume.getEmptyDir(),
                                volume.getEphemeral(),
                                volume.getConfigMap(),
                                volume.getSecret(),
                                volume.getProjected(),
                                volume.getDownwardAPI())
                        .allMatch(Objects::isNull));
    }
}
