package dev.dbops.engine;

import static dev.dbops.container.Containers.volumeOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The files and environment variables that a member's pod would get if it were recreated now. The running pod may have older values, because
 * Kubernetes never updates subPath mounts or environment variables.
 */
public final class NextPod {
    private final PodSpec template;
    private final Function<Source, Map<String, String>> read;
    private final Map<Source, Map<String, String>> stored = new ConcurrentHashMap<>();

    /** A ConfigMap or a Secret. */
    public record Source(boolean secret, String name) {}

    private record Projection(Source source, List<KeyToPath> items) {
        Stream<String> pathsOf(String key) {
            return items.isEmpty()
                    ? Stream.of(key)
                    : items.stream().filter(item -> item.getKey().equals(key)).map(KeyToPath::getPath);
        }

        Stream<String> keysAt(String path) {
            return items.isEmpty()
                    ? Stream.of(path)
                    : items.stream().filter(item -> item.getPath().equals(path)).map(KeyToPath::getKey);
        }
    }

    public NextPod(PodSpec template, Function<Source, Map<String, String>> read) {
        this.template = template;
        this.read = read;
    }

    public static NextPod of(ComponentState state) {
        return new NextPod(state.podSpec(), source -> read(state, source));
    }

    /** Returns a copy that behaves as if one key of a ConfigMap or Secret had the given text. */
    public NextPod with(Source source, String key, String text) {
        Map<String, String> changed = new TreeMap<>(content(source));
        changed.put(key, text);
        return new NextPod(template, wanted -> wanted.equals(source) ? changed : content(wanted));
    }

    public Container container(String name) {
        return template.getContainers().stream()
                .filter(container -> container.getName().equals(name))
                .findFirst()
                .orElse(template.getContainers().get(0));
    }

    public List<Container> initContainers() {
        return template.getInitContainers();
    }

    /** Returns the text of the file at this path in a recreated pod, or empty if no ConfigMap or Secret is mounted there. */
    public Optional<String> file(Container container, String path) {
        return Pods.mountOf(container, path).map(mount -> files(mount).get(path));
    }

    /** Returns all the files, by path, of the ConfigMap or Secret mount that contains this path. */
    public Map<String, String> filesAround(Container container, String path) {
        return Pods.mountOf(container, path).map(this::files).orElse(Map.of());
    }

    /** Returns the files, by path, of all the container's ConfigMap volumes, excluding projected volumes. */
    public Map<String, String> configMapFiles(Container container) {
        Map<String, String> all = new TreeMap<>();
        for (VolumeMount mount : container.getVolumeMounts()) {
            if (volumeOf(template, mount).map(Volume::getConfigMap).isPresent()) {
                all.putAll(files(mount));
            }
        }
        return all;
    }

    /** Returns the text of the file with this name in any Secret volume of the pod, even a volume that only an init container mounts. */
    public Optional<String> secretFileNamed(String name) {
        return template.getVolumes().stream()
                .flatMap(volume -> projections(volume).stream())
                .filter(each -> each.source().secret())
                .flatMap(each ->
                        each.keysAt(name).map(key -> content(each.source()).get(key)))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Returns an environment variable's value in a recreated pod, or empty if it is unset or comes from the downward API. */
    public Optional<String> variable(Container container, String name) {
        Optional<EnvVar> declared = container.getEnv().stream()
                .filter(env -> env.getName().equals(name))
                .reduce((first, last) -> last);
        if (declared.isPresent()) {
            return value(declared.get());
        }
        String value = null;
        for (EnvFromSource from : container.getEnvFrom()) {
            String prefix = requireNonNullElse(from.getPrefix(), "");
            if (name.startsWith(prefix)) {
                Source source = from.getSecretRef() != null
                        ? new Source(true, from.getSecretRef().getName())
                        : new Source(false, from.getConfigMapRef().getName());
                value = content(source).getOrDefault(name.substring(prefix.length()), value);
            }
        }
        return Optional.ofNullable(value);
    }

    /** Whether the path is on a PVC, so that files written there survive when the pod is recreated. */
    public boolean keeps(Container container, String path) {
        Optional<VolumeMount> mount = Pods.mountOf(container, path);
        Optional<Volume> volume = mount.flatMap(found -> volumeOf(template, found));
        return mount.isPresent() && (volume.isEmpty() || pvcName(volume.get()).isPresent());
    }

    /** Whether {@code nextPath} in a recreated pod would be the same location on the same volume as {@code path} in the running pod. */
    public boolean findsAgain(Pod pod, String container, String path, String nextPath) {
        Container own = Pods.container(pod, container);
        Optional<VolumeMount> mount = Pods.mountOf(own, path);
        Optional<VolumeMount> nextMount = Pods.mountOf(container(container), nextPath);
        if (mount.isEmpty() || nextMount.isEmpty()) {
            return mount.isEmpty() && nextMount.isEmpty() && path.equals(nextPath);
        }
        // A mount with no volume in the pod template comes from volumeClaimTemplates, so it keeps its PVC.
        Optional<Volume> next = volumeOf(template, nextMount.get());
        Optional<String> pvc = volumeOf(pod.getSpec(), mount.get()).flatMap(NextPod::pvcName);
        boolean samePvc = next.isEmpty() || pvcName(next.get()).equals(pvc);
        return samePvc && place(mount.get(), path).equals(place(nextMount.get(), nextPath));
    }

    private static String place(VolumeMount mount, String path) {
        String subPath =
                requireNonNullElse(mount.getSubPath(), "") + "/" + requireNonNullElse(mount.getSubPathExpr(), "");
        String place = mount.getName() + "/" + subPath + "/"
                + path.substring(root(mount).length()) + "/";
        return place.replaceAll("/(\\.?/)+", "/");
    }

    private Optional<String> value(EnvVar variable) {
        EnvVarSource from = variable.getValueFrom();
        if (from == null) {
            return Optional.of(requireNonNullElse(variable.getValue(), "")).filter(text -> !text.contains("$("));
        } else if (from.getSecretKeyRef() != null) {
            return Optional.ofNullable(
                    content(new Source(true, from.getSecretKeyRef().getName()))
                            .get(from.getSecretKeyRef().getKey()));
        }
        return Optional.ofNullable(from.getConfigMapKeyRef())
                .map(ref -> content(new Source(false, ref.getName())).get(ref.getKey()));
    }

    private Map<String, String> files(VolumeMount mount) {
        String subPath = requireNonNullElse(mount.getSubPath(), "");
        Map<String, String> files = new TreeMap<>();
        for (Projection projection :
                volumeOf(template, mount).map(NextPod::projections).orElse(List.of())) {
            content(projection.source())
                    .forEach((key, text) -> projection.pathsOf(key).forEach(path -> {
                        if (subPath.isEmpty()) {
                            files.put(root(mount) + "/" + path, text);
                        } else if ((path + "/").startsWith(subPath + "/")) {
                            files.put(root(mount) + path.substring(subPath.length()), text);
                        }
                    }));
        }
        return files;
    }

    private static List<Projection> projections(Volume volume) {
        List<Projection> all = new ArrayList<>();
        if (volume.getConfigMap() != null) {
            var map = volume.getConfigMap();
            all.add(new Projection(new Source(false, map.getName()), map.getItems()));
        } else if (volume.getSecret() != null) {
            var secret = volume.getSecret();
            all.add(new Projection(new Source(true, secret.getSecretName()), secret.getItems()));
        } else if (volume.getProjected() != null) {
            for (VolumeProjection part : volume.getProjected().getSources()) {
                var map = part.getConfigMap();
                var secret = part.getSecret();
                if (map != null) {
                    all.add(new Projection(new Source(false, map.getName()), map.getItems()));
                } else if (secret != null) {
                    all.add(new Projection(new Source(true, secret.getName()), secret.getItems()));
                }
            }
        }
        return all;
    }

    private Map<String, String> content(Source source) {
        return stored.computeIfAbsent(source, read);
    }

    private static Map<String, String> read(ComponentState state, Source source) {
        if (!source.secret()) {
            var configMap = Lookup.find(state.api().configMaps(), state.namespace(), source.name());
            return configMap.map(ConfigMap::getData).orElse(Map.of());
        }
        var secret = Lookup.find(state.api().secrets(), state.namespace(), source.name());
        Map<String, String> encoded = secret.map(Secret::getData).orElse(Map.of());
        return Maps.transformValues(
                encoded, value -> new String(Base64.getDecoder().decode(value), UTF_8));
    }

    private static Optional<String> pvcName(Volume volume) {
        return Optional.ofNullable(volume.getPersistentVolumeClaim()).map(pvc -> pvc.getClaimName());
    }

    private static String root(VolumeMount mount) {
        return mount.getMountPath().replaceAll("/+$", "");
    }
}
