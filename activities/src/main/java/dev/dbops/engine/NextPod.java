package dev.dbops.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The files and variables that a member's next pod would get: the template's, with ConfigMaps and Secrets as they are
 * stored now. A running pod may not have these yet, and through a subPath or a variable it never will.
 */
public final class NextPod {
    private final PodSpec template;
    private final Function<Source, Map<String, String>> read;
    private final Map<Source, Map<String, String>> stored = new ConcurrentHashMap<>();

    /** A ConfigMap or a Secret. */
    public record Source(boolean secret, String name) {}

    private record Projection(Source source, List<KeyToPath> items) {}

    public NextPod(PodSpec template, Function<Source, Map<String, String>> read) {
        this.template = template;
        this.read = read;
    }

    public static NextPod of(ComponentState state) {
        return new NextPod(state.podSpec(), source -> read(state, source));
    }

    /** As it would be once this key had this text. */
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

    /** Empty unless a ConfigMap or a Secret provides it. */
    public Optional<String> file(Container container, String path) {
        return Pods.mountOf(container, path).map(mount -> files(mount).get(path));
    }

    /** By path, those of the ConfigMap or Secret that is mounted around this path. */
    public Map<String, String> filesAround(Container container, String path) {
        return Pods.mountOf(container, path).map(this::files).orElse(Map.of());
    }

    /** Empty where the template does not set it, or takes it from a field of the pod. */
    public Optional<String> variable(Container container, String name) {
        Optional<EnvVar> declared = container.getEnv().stream()
                .filter(env -> env.getName().equals(name))
                .reduce((first, last) -> last);
        if (declared.isPresent()) {
            return value(declared.get());
        }
        return container.getEnvFrom().stream()
                .filter(from -> name.startsWith(requireNonNullElse(from.getPrefix(), "")))
                .flatMap(from -> Stream.ofNullable(content(
                                from.getSecretRef() != null
                                        ? new Source(true, from.getSecretRef().getName())
                                        : new Source(
                                                false, from.getConfigMapRef().getName()))
                        .get(name.substring(
                                requireNonNullElse(from.getPrefix(), "").length()))))
                .reduce((first, last) -> last);
    }

    /** Whether the path is on a claim, so that what one pod writes there is found by the next. */
    public boolean keeps(Container container, String path) {
        return Pods.mountOf(container, path)
                .filter(mount -> volume(template, mount)
                        .map(volume -> claim(volume).isPresent())
                        .orElse(true))
                .isPresent();
    }

    /** Whether the next pod would find at one path what this pod has at another. Mounts can move, and so can directories. */
    public boolean findsAgain(Pod pod, String container, String path, String nextPath) {
        Container own = Pods.container(pod, container);
        Optional<VolumeMount> mount = Pods.mountOf(own, path);
        Optional<VolumeMount> nextMount = Pods.mountOf(container(container), nextPath);
        if (mount.isEmpty() || nextMount.isEmpty()) {
            return mount.isEmpty() && nextMount.isEmpty() && path.equals(nextPath);
        }
        // A StatefulSet's own claims are not among its template's volumes.
        boolean sameClaim = volume(template, nextMount.get())
                .map(next ->
                        claim(next).equals(volume(pod.getSpec(), mount.get()).flatMap(NextPod::claim)))
                .orElse(true);
        return sameClaim && place(mount.get(), path).equals(place(nextMount.get(), nextPath));
    }

    private static String place(VolumeMount mount, String path) {
        return String.join(
                        "/",
                        mount.getName(),
                        requireNonNullElse(mount.getSubPath(), ""),
                        requireNonNullElse(mount.getSubPathExpr(), ""),
                        path.substring(root(mount).length()),
                        "")
                .replaceAll("/(\\.?/)+", "/");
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
                volume(template, mount).map(NextPod::projections).orElse(List.of())) {
            content(projection.source())
                    .forEach((key, text) -> paths(projection, key).forEach(path -> {
                        if (subPath.isEmpty()) {
                            files.put(root(mount) + "/" + path, text);
                        } else if ((path + "/").startsWith(subPath + "/")) {
                            files.put(root(mount) + path.substring(subPath.length()), text);
                        }
                    }));
        }
        return files;
    }

    private static Stream<String> paths(Projection projection, String key) {
        return projection.items().isEmpty()
                ? Stream.of(key)
                : projection.items().stream()
                        .filter(item -> item.getKey().equals(key))
                        .map(KeyToPath::getPath);
    }

    private static List<Projection> projections(Volume volume) {
        List<Projection> all = new ArrayList<>();
        Optional.ofNullable(volume.getConfigMap())
                .ifPresent(map -> all.add(new Projection(new Source(false, map.getName()), map.getItems())));
        Optional.ofNullable(volume.getSecret())
                .ifPresent(
                        secret -> all.add(new Projection(new Source(true, secret.getSecretName()), secret.getItems())));
        Stream.ofNullable(volume.getProjected())
                .flatMap(projected -> projected.getSources().stream())
                .forEach(part -> {
                    Optional.ofNullable(part.getConfigMap())
                            .ifPresent(
                                    map -> all.add(new Projection(new Source(false, map.getName()), map.getItems())));
                    Optional.ofNullable(part.getSecret())
                            .ifPresent(secret ->
                                    all.add(new Projection(new Source(true, secret.getName()), secret.getItems())));
                });
        return all;
    }

    private Map<String, String> content(Source source) {
        return stored.computeIfAbsent(source, read);
    }

    private static Map<String, String> read(ComponentState state, Source source) {
        if (!source.secret()) {
            return Lookup.find(state.api().configMaps(), state.namespace(), source.name())
                    .map(ConfigMap::getData)
                    .orElse(Map.of());
        }
        Map<String, String> decoded = new TreeMap<>();
        Lookup.find(state.api().secrets(), state.namespace(), source.name())
                .ifPresent(secret -> secret.getData()
                        .forEach((key, value) ->
                                decoded.put(key, new String(Base64.getDecoder().decode(value), UTF_8))));
        return decoded;
    }

    private static Optional<Volume> volume(PodSpec pod, VolumeMount mount) {
        return pod.getVolumes().stream()
                .filter(volume -> volume.getName().equals(mount.getName()))
                .findFirst();
    }

    private static Optional<String> claim(Volume volume) {
        return Optional.ofNullable(volume.getPersistentVolumeClaim()).map(claim -> claim.getClaimName());
    }

    private static String root(VolumeMount mount) {
        return mount.getMountPath().replaceAll("/+$", "");
    }
}
