package dev.dbops.settings;

import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out from a pod's spec which keys of ConfigMaps and Secrets appear as which files. */
public final class Mounts {
    private Mounts() {}

    private record Source(FileHolder holder, List<KeyToPath> items) {}

    /** Returns the ConfigMaps and Secrets that the pod has as volumes, except kube-root-ca.crt, which every pod gets. */
    static List<FileHolder> holders(PodSpec pod) {
        return pod.getVolumes().stream()
                .flatMap(Mounts::sources)
                .map(Source::holder)
                .distinct()
                .toList();
    }

    /** Returns the files that the pod mounts from ConfigMaps, ignoring Secrets. */
    public static List<MountedFile> files(PodSpec pod, Function<String, Collection<String>> keysOf) {
        return all(pod, holder -> holder.secret() ? List.of() : keysOf.apply(holder.name()));
    }

    /** Returns each mounted file once, with its path in the first container that mounts it. If that container mounts it twice, prefers the subPath mount. */
    static List<MountedFile> all(PodSpec pod, Function<FileHolder, Collection<String>> keysOf) {
        Map<FileRef, MountedFile> files = new LinkedHashMap<>();
        for (Container container : pod.getContainers()) {
            String name = container.getName();
            for (MountedFile file : files(pod, container, name, keysOf)) {
                MountedFile first = files.putIfAbsent(file.ref(), file);
                if (first != null && name.equals(first.container()) && first.refreshed() && !file.refreshed()) {
                    files.put(file.ref(), file);
                }
            }
        }
        pod.getInitContainers().stream()
                .flatMap(container -> files(pod, container, null, keysOf).stream())
                .forEach(file -> files.putIfAbsent(file.ref(), file));
        return List.copyOf(files.values());
    }

    /** Returns the files that one container mounts from ConfigMaps and Secrets. {@code name} is null for an init container. */
    static List<MountedFile> files(
            PodSpec pod, Container container, @Nullable String name, Function<FileHolder, Collection<String>> keysOf) {
        List<MountedFile> files = new ArrayList<>();
        for (VolumeMount mount : container.getVolumeMounts()) {
            String subPath = Objects.requireNonNullElse(mount.getSubPath(), "");
            String directory = mount.getMountPath().replaceFirst("/+$", "");
            pod.getVolumes().stream()
                    .filter(volume -> volume.getName().equals(mount.getName()))
                    .flatMap(Mounts::sources)
                    .forEach(source -> paths(source, keysOf).forEach((key, path) -> {
                        FileRef ref = source.holder().file(key);
                        if (subPath.isEmpty()) {
                            files.add(new MountedFile(ref, name, directory + "/" + path, name != null));
                        } else if (path.equals(subPath) || path.startsWith(subPath + "/")) {
                            files.add(new MountedFile(ref, name, directory + path.substring(subPath.length()), false));
                        }
                    }));
        }
        return files;
    }

    private static Map<String, String> paths(Source source, Function<FileHolder, Collection<String>> keysOf) {
        Collection<String> keys = keysOf.apply(source.holder());
        Map<String, String> paths = new LinkedHashMap<>();
        if (source.items().isEmpty()) {
            keys.stream().sorted().forEach(key -> paths.put(key, key));
        }
        source.items().stream()
                .filter(item -> keys.contains(item.getKey()))
                .forEach(item -> paths.put(item.getKey(), item.getPath()));
        return paths;
    }

    private static Stream<Source> sources(Volume volume) {
        var map = volume.getConfigMap();
        var secret = volume.getSecret();
        if (map != null) {
            return source(map.getName(), false, map.getItems());
        } else if (secret != null) {
            return source(secret.getSecretName(), true, secret.getItems());
        }
        return Stream.ofNullable(volume.getProjected())
                .flatMap(projected -> projected.getSources().stream())
                .flatMap(Mounts::sources);
    }

    private static Stream<Source> sources(VolumeProjection part) {
        return Stream.concat(
                Stream.ofNullable(part.getConfigMap()).flatMap(map -> source(map.getName(), false, map.getItems())),
                Stream.ofNullable(part.getSecret())
                        .flatMap(secret -> source(secret.getName(), true, secret.getItems())));
    }

    private static Stream<Source> source(@Nullable String name, boolean secret, List<KeyToPath> items) {
        return name == null || name.equals("kube-root-ca.crt")
                ? Stream.empty()
                : Stream.of(new Source(new FileHolder(name, secret), items));
    }
}
