package dev.dbops.activities;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Scope;
import dev.dbops.component.ComponentState;
import dev.dbops.expand.VolumeActivities;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.Pvcs;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and expands a component's PVCs. */
public record LiveVolumeActivities(Clusters clusters) implements VolumeActivities {
    @Override
    public List<Claim> readClaims(Scope scope) {
        ComponentState state = clusters.component(scope).read();
        Map<String, String> volumeOfClaim = new LinkedHashMap<>();
        ComponentState.Layout layout = state.layout();
        for (String volume : layout.volumes()) {
            state.expected().forEach(member -> volumeOfClaim.put(layout.claim(volume, member), volume));
        }
        for (var volume : state.podSpec().getVolumes()) {
            if (volume.getPersistentVolumeClaim() != null && !layout.volumes().contains(volume.getName())) {
                volumeOfClaim.put(volume.getPersistentVolumeClaim().getClaimName(), volume.getName());
            }
        }
        return volumeOfClaim.entrySet().stream()
                .map(entry -> describe(scope, entry.getKey(), entry.getValue()))
                .toList();
    }

    @Override
    public void requestSize(Scope scope, String volume, List<String> claims, String size) {
        clusters.component(scope).managed().requestVolumeSize(volume, claims, size);
    }

    @Override
    public void awaitCapacity(Scope scope, List<String> claims, String size) {

        String advice = "see 'kubectl describe pvc'; the PVC still requests the new size";
        new Wait("the volumes to hold " + size, scope.limit(), advice, List.of(pvcs(scope)))
                .until(() -> Finding.unless(claims.stream()
                        .flatMap(name -> shortfall(scope, name, size).stream())
                        .findFirst()));
    }

    private Claim describe(Scope scope, String name, String volume) {
        PersistentVolumeClaim claim = pvcs(scope).withName(name).get();
        return claim == null
                ? new Claim(name, volume, "0", "0", "it does not exist yet")
                : new Claim(name, volume, Pvcs.requested(claim), Pvcs.capacity(claim), obstacle(claim));
    }

    private @Nullable String obstacle(PersistentVolumeClaim claim) {
        String className = requireNonNullElse(claim.getSpec().getStorageClassName(), "");
        if (className.isEmpty()) {
            return "it has no storage class";
        }
        KubernetesClient api = clusters.api();
        StorageClass storageClass =
                api.storage().v1().storageClasses().withName(className).get();
        if (storageClass == null || !Boolean.TRUE.equals(storageClass.getAllowVolumeExpansion())) {
            return "its storage class " + className
                    + (storageClass == null ? " does not exist" : " does not set allowVolumeExpansion");
        }
        return claim.getStatus() != null && "Bound".equals(claim.getStatus().getPhase()) ? null : "it is not bound";
    }

    private Optional<Pending> shortfall(Scope scope, String name, String size) {
        PersistentVolumeClaim claim = pvcs(scope).withName(name).get();
        if (claim == null) {
            throw new PermanentFailure("the PVC " + name + " has been deleted");
        } else if (Quantities.compare(Pvcs.capacity(claim), size) >= 0) {
            return Optional.empty();
        }
        String conditions = claim.getStatus().getConditions().stream()
                .map(condition -> " (" + condition.getType()
                        + (condition.getMessage() == null ? "" : ": " + condition.getMessage()) + ")")
                .collect(joining());
        Map<String, String> resizing = requireNonNullElse(claim.getStatus().getAllocatedResourceStatuses(), Map.of());
        if (resizing.values().stream().anyMatch(status -> status.endsWith("Infeasible"))) {
            throw new PermanentFailure("the storage cannot grow " + name + " to " + size + conditions
                    + "; check the size limits of its StorageClass's driver");
        }
        return Pending.of(name + " holds " + Pvcs.capacity(claim) + conditions);
    }

    private NonNamespaceOperation<PersistentVolumeClaim, ?, Resource<PersistentVolumeClaim>> pvcs(Scope scope) {
        String namespace = scope.cluster().namespace();
        return clusters.api().persistentVolumeClaims().inNamespace(namespace);
    }
}
