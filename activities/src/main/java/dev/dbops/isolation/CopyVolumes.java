package dev.dbops.isolation;

import dev.dbops.cluster.Quantities;
import dev.dbops.copy.Copy;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpecBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Gives a copy its own PVCs, ConfigMaps and Secrets, and finds the volumes that it would have to share. */
final class CopyVolumes {
    private final Namespace namespace;
    private final Copy copy;
    private final UnaryOperator<String> rename;
    private final Map<String, MountedData> data = new LinkedHashMap<>();

    CopyVolumes(Namespace namespace, Copy copy, UnaryOperator<String> rename) {
        this.namespace = namespace;
        this.copy = copy;
        this.rename = rename;
    }

    /** Points every reference to a ConfigMap or Secret at a copy of it, and returns the copies. */
    List<MountedData> copyData(PodSpec pod) {
        for (Container container : Pods.allContainers(pod)) {
            container.getEnvFrom().forEach(from -> {
                Optional.ofNullable(from.getConfigMapRef())
                        .ifPresent(ref -> ref.setName(own(ConfigMap.class, ref.getName(), true, false)));
                Optional.ofNullable(from.getSecretRef())
                        .ifPresent(ref -> ref.setName(own(Secret.class, ref.getName(), true, false)));
            });
        }
        for (Volume volume : pod.getVolumes()) {
            boolean init = mounts(pod, volume)
                    .anyMatch(mount -> mount.getMountPath().contains("initdb.d")
                            || mount.getMountPath().contains("startdb.d"));
            Optional.ofNullable(volume.getConfigMap())
                    .ifPresent(ref -> ref.setName(own(ConfigMap.class, ref.getName(), false, init)));
            Optional.ofNullable(volume.getSecret())
                    .ifPresent(ref -> ref.setSecretName(own(Secret.class, ref.getSecretName(), false, init)));
            Stream.ofNullable(volume.getProjected())
                    .flatMap(projected -> projected.getSources().stream())
                    .forEach(part -> {
                        Optional.ofNullable(part.getConfigMap())
                                .ifPresent(ref -> ref.setName(own(ConfigMap.class, ref.getName(), false, init)));
                        Optional.ofNullable(part.getSecret())
                                .ifPresent(ref -> ref.setName(own(Secret.class, ref.getName(), false, init)));
                    });
        }
        Pods.allContainers(pod).forEach(container -> container.getEnv().forEach(this::copyData));
        return List.copyOf(data.values());
    }

    /** A value from a ConfigMap becomes a literal, so that it is rewritten under the variable's name. */
    private void copyData(EnvVar variable) {
        EnvVarSource from = variable.getValueFrom();
        if (from != null && from.getSecretKeyRef() != null) {
            from.getSecretKeyRef()
                    .setName(own(Secret.class, from.getSecretKeyRef().getName(), false, false));
        } else if (from != null && from.getConfigMapKeyRef() != null) {
            namespace
                    .find(ConfigMap.class, from.getConfigMapKeyRef().getName())
                    .map(map -> map.getData().get(from.getConfigMapKeyRef().getKey()))
                    .ifPresent(value -> {
                        variable.setValueFrom(null);
                        variable.setValue(value.replace("$", "$$"));
                    });
        }
    }

    /** Replaces each writable PVC by a new, empty one, and returns those. Refuses any other volume that both clusters could write to. */
    List<HasMetadata> copyClaims(PodSpec pod, CopyTemplate template) {
        Map<String, HasMetadata> claims = new LinkedHashMap<>();
        for (Volume volume : pod.getVolumes()) {
            String field = "the volume " + volume.getName();
            boolean readOnly = mounts(pod, volume).allMatch(mount -> Boolean.TRUE.equals(mount.getReadOnly()));
            var ref = volume.getPersistentVolumeClaim();
            if (ref != null) {
                PersistentVolumeClaim original = namespace
                        .find(PersistentVolumeClaim.class, ref.getClaimName())
                        .orElseThrow(() -> template.refusal(
                                field,
                                "names the PVC " + ref.getClaimName()
                                        + ", which does not exist, so its size is unknown"));
                if (!readOnly && !Boolean.TRUE.equals(ref.getReadOnly())) {
                    ref.setClaimName(rename.apply(ref.getClaimName()));
                    claims.put(ref.getClaimName(), claim(ref.getClaimName(), emptyLike(original.getSpec(), List.of())));
                } else if (original.getSpec().getAccessModes().stream().noneMatch(mode -> mode.endsWith("Many"))) {
                    throw template.refusal(
                            field,
                            "is a read-only PVC that only one node can mount, so the copy could keep the source from starting");
                }
            } else if (volume.getEphemeral() != null) {
                var claim = volume.getEphemeral().getVolumeClaimTemplate();
                claim.setSpec(emptyLike(claim.getSpec(), List.of()));
                claim.setMetadata(null);
            } else if (!readOnly && !isPrivate(volume)) {
                throw template.refusal(
                        field,
                        "is writable, and the copy would share it with the source; use a PVC, or mount it read-only");
            }
        }
        return List.copyOf(claims.values());
    }

    /** Returns a StatefulSet's claim template for the copy, as large as the source's PVCs have grown. */
    PersistentVolumeClaim claimTemplate(PersistentVolumeClaim template, List<String> members) {
        List<PersistentVolumeClaim> grown = members.stream()
                .flatMap(member ->
                        namespace.find(PersistentVolumeClaim.class, Pods.name(template) + "-" + member).stream())
                .toList();
        return new PersistentVolumeClaimBuilder()
                .withNewMetadata()
                .withName(Pods.name(template))
                .endMetadata()
                .withSpec(emptyLike(template.getSpec(), grown))
                .build();
    }

    PersistentVolumeClaim claim(String name, PersistentVolumeClaimSpec spec) {
        return new PersistentVolumeClaimBuilder()
                .withMetadata(CopyTemplate.metadata(copy, name))
                .withSpec(spec)
                .build();
    }

    /** Leaves out whatever would bind the PVC to an existing volume, or fill it. */
    private static PersistentVolumeClaimSpec emptyLike(
            PersistentVolumeClaimSpec spec, List<PersistentVolumeClaim> grown) {
        String size = Stream.concat(Stream.of(spec), grown.stream().map(PersistentVolumeClaim::getSpec))
                .map(each -> String.valueOf(each.getResources().getRequests().get("storage")))
                .max(Quantities::compare)
                .orElseThrow();
        return new PersistentVolumeClaimSpecBuilder()
                .withAccessModes(spec.getAccessModes())
                .withStorageClassName(spec.getStorageClassName())
                .withVolumeMode(spec.getVolumeMode())
                .withVolumeAttributesClassName(spec.getVolumeAttributesClassName())
                .withNewResources()
                .addToRequests("storage", new Quantity(size))
                .endResources()
                .build();
    }

    private static boolean isPrivate(Volume volume) {
        return Stream.of(
                                volume.getEmptyDir(),
                                volume.getConfigMap(),
                                volume.getSecret(),
                                volume.getProjected(),
                                volume.getDownwardAPI(),
                                volume.getImage())
                        .anyMatch(Objects::nonNull)
                || (volume.getCsi() != null
                        && Boolean.TRUE.equals(volume.getCsi().getReadOnly()));
    }

    private static Stream<VolumeMount> mounts(PodSpec pod, Volume volume) {
        return Pods.allContainers(pod).stream()
                .flatMap(container -> container.getVolumeMounts().stream())
                .filter(mount -> mount.getName().equals(volume.getName()));
    }

    /** An object that does not exist is renamed too: if it is optional and appears later, it is the source's. */
    private String own(Class<? extends HasMetadata> kind, String name, boolean variables, boolean initScripts) {
        String key = kind.getSimpleName() + "/" + name;
        // Patroni and dbops name ConfigMaps of their own so.
        String own = rename.apply(name)
                .replaceFirst("^" + copy.name() + "-(config|leader|failover|sync|failsafe|manifests)$", "$0-files");
        MountedData known = data.get(key);
        Optional<? extends HasMetadata> original =
                known != null ? Optional.of(known.original()) : namespace.find(kind, name);
        original.ifPresent(found -> data.put(
                key,
                MountedData.of(
                        found,
                        own,
                        variables || (known != null && known.variables()),
                        initScripts || (known != null && known.initScripts()))));
        return own;
    }
}
