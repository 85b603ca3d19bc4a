package dev.dbops.engine.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a new pod would get from ConfigMaps and Secrets. A running pod's copy may be older, and with a subPath it stays so. */
record TemplateFiles(ComponentState state, Container container) {

    Optional<String> file(String path) {
        return Pods.mountOf(container, path)
                .flatMap(mount -> volumes()
                        .filter(volume -> volume.getName().equals(mount.getName()))
                        .flatMap(volume -> Stream.concat(
                                inSecrets(volume, within(mount, path)), inConfigMaps(volume, within(mount, path))))
                        .findFirst());
    }

    /** A file of this name in any Secret that the pod mounts, as for an init container to copy. */
    Optional<String> secretFileNamed(String name) {
        return volumes().flatMap(volume -> inSecrets(volume, name)).findFirst();
    }

    /** Its value, or that of the file which NAME_FILE gives. */
    Optional<String> variable(String name) {
        return env(name)
                .flatMap(env -> Optional.ofNullable(env.getValueFrom())
                        .map(EnvVarSource::getSecretKeyRef)
                        .flatMap(key -> secret(key.getName(), key.getKey()))
                        .or(() -> Optional.ofNullable(env.getValue()).filter(value -> !value.contains("$("))))
                .or(() -> env(name + "_FILE").map(EnvVar::getValue).flatMap(this::file));
    }

    private Optional<EnvVar> env(String name) {
        return container.getEnv().stream()
                .filter(env -> env.getName().equals(name))
                .findFirst();
    }

    private Stream<Volume> volumes() {
        return state.podSpec().getVolumes().stream();
    }

    private static String within(VolumeMount mount, String path) {
        String rest = path.substring(mount.getMountPath().replaceAll("/+$", "").length());
        return (requireNonNullElse(mount.getSubPath(), "") + rest).replaceAll("^/+", "");
    }

    private Stream<String> inSecrets(Volume volume, String path) {
        return Stream.concat(
                Stream.ofNullable(volume.getSecret())
                        .flatMap(source -> keys(source.getItems(), path)
                                .flatMap(key -> secret(source.getSecretName(), key).stream())),
                Stream.ofNullable(volume.getProjected())
                        .flatMap(projected -> projected.getSources().stream())
                        .flatMap(projection -> Stream.ofNullable(projection.getSecret()))
                        .flatMap(source ->
                                keys(source.getItems(), path).flatMap(key -> secret(source.getName(), key).stream())));
    }

    private Stream<String> inConfigMaps(Volume volume, String path) {
        return Stream.concat(
                Stream.ofNullable(volume.getConfigMap())
                        .flatMap(source -> keys(source.getItems(), path)
                                .flatMap(key -> configMap(source.getName(), key).stream())),
                Stream.ofNullable(volume.getProjected())
                        .flatMap(projected -> projected.getSources().stream())
                        .flatMap(projection -> Stream.ofNullable(projection.getConfigMap()))
                        .flatMap(source -> keys(source.getItems(), path)
                                .flatMap(key -> configMap(source.getName(), key).stream())));
    }

    private static Stream<String> keys(List<KeyToPath> items, String path) {
        return items.isEmpty()
                ? Stream.of(path)
                : items.stream().filter(item -> item.getPath().equals(path)).map(KeyToPath::getKey);
    }

    private Optional<String> secret(String name, String key) {
        return Lookup.find(state.api().secrets(), state.namespace(), name)
                .map(secret -> secret.getData().get(key))
                .map(encoded -> new String(Base64.getDecoder().decode(encoded), UTF_8));
    }

    private Optional<String> configMap(String name, String key) {
        return Lookup.find(state.api().configMaps(), state.namespace(), name)
                .map(map -> map.getData().get(key));
    }
}
