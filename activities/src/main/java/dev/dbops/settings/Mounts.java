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

    /** The ConfigMaps and Secrets that the pod has as volumes, less the one that Kubernetes adds to every pod. */
    static List<FileHolder> holders(PodSpec pod) {
        return pod.getVolumes().stream()
                .flatMap(Mounts::sources)
                .map(Source::holder)
                .distinct()
                .toList();
    }

    /** Those of {@link #all} that are in ConfigMaps. */
    public static List<MountedFile> files(PodSpec pod, Function<String, Collection<String>> keysOf) {
        return all(pod, holder -> holder.secret() ? List.of() : keysOf.apply(holder.name()));
    }

    /** Each file once, as its first container sees it; but not refreshed if it is not for any of them. */
    static List<MountedFile> all(PodSpec pod, Function<FileHolder, Collection<String>> keysOf) {
        List<MountedFile> all = new ArrayList<>();
        pod.getContainers().forEach(container -> all.addAll(files(pod, container, container.getName(), keysOf)));
        Map<FileRef, MountedFile> files = new LinkedHashMap<>();
        all.forEach(file -> files.merge(
                file.ref(),
                file,
                (first, other) ->
                        first.refreshed() && !other.refreshed() && Objects.equals(first.container(), other.container())
                                ? other
                                : first));
        pod.getInitContainers().stream()
                .flatMap(container -> files(pod, container, null, keysOf).stream())
                .forEach(file -> files.putIfAbsent(file.ref(), file));
        return List.copyOf(files.values());
    }

    /** The files as one container has them. */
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
        Stream<Source> sources = Stream.empty();
        if (volume.getConfigMap() != null) {
            sources = Stream.of(new Source(
                    new FileHolder(volume.getConfigMap().getName(), false),
                    volume.getConfigMap().getItems()));
        } else if (volume.getSecret() != null) {
            sources = Stream.of(new Source(
                    new FileHolder(volume.getSecret().getSecretName(), true),
                    volume.getSecret().getItems()));
        } else if (volume.getProjected() != null) {
            sources = volume.getProjected().getSources().stream().flatMap(Mounts::sources);
        }
        return sources.filter(source ->
                source.holder().name() != null && !source.holder().name().equals("kube-root-ca.crt"));
    }

    private static Stream<Source> sources(VolumeProjection projection) {
        return Stream.concat(
                Stream.ofNullable(projection.getConfigMap())
                        .map(map -> new Source(new FileHolder(map.getName(), false), map.getItems())),
                Stream.ofNullable(projection.getSecret())
                        .map(secret -> new Source(new FileHolder(secret.getName(), true), secret.getItems())));
    }
}
