package dev.dbops.recovery;

import com.google.common.base.Strings;
import dev.dbops.attempt.Faults;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.RbacRules;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;

/** Makes a copy's volumes go with their PVCs where the StorageClass would retain them. Each drill would otherwise leave a disk full of data. */
record RetainedVolumes(KubernetesClient api) {
    private static final String RETAIN = "Retain";

    /** Refuses if the source's StorageClass retains volumes, and the worker may not change that for the copy's. */
    void requireRemovable(ComponentState source) {
        String namespace = source.namespace();
        for (String name : source.pods().stream()
                .limit(1)
                .flatMap(pod -> Pods.pvcNames(pod.getSpec()).stream())
                .toList()) {
            Optional<String> retaining = Lookup.find(api.persistentVolumeClaims(), namespace, name)
                    .map(claim -> claim.getSpec().getStorageClassName())
                    .filter(storageClass -> !storageClass.isEmpty() && retains(storageClass));
            if (retaining.isPresent()
                    && !RbacRules.COPY_VOLUMES.permissions().get(0).isGranted(api, "patch", "")) {
                throw new Refusal("the StorageClass " + retaining.get()
                        + " retains its volumes, so each drill would leave one behind; set the chart's value "
                        + RbacRules.COPY_VOLUMES.chartValue() + ", which lets dbops have its scratch volumes deleted");
            }
        }
    }

    /** Leaves alone a volume that someone made by hand, and does nothing if the worker may not change volumes. */
    void release(PersistentVolumeClaim claim) {
        String name = Strings.nullToEmpty(claim.getSpec().getVolumeName());
        try {
            PersistentVolume volume = name.isEmpty()
                    ? null
                    : api.persistentVolumes().withName(name).get();
            // A provisioner names a volume after the PVC that it was made for.
            if (volume != null
                    && name.contains(Pods.uid(claim))
                    && Pods.annotation(volume, "pv.kubernetes.io/provisioned-by")
                            .isPresent()
                    && RETAIN.equals(volume.getSpec().getPersistentVolumeReclaimPolicy())) {
                Patch.merge(
                        api.persistentVolumes().withName(name),
                        (now, patch) -> patch.at("/spec").put("persistentVolumeReclaimPolicy", "Delete"));
            }
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
        }
    }

    private boolean retains(String name) {
        try {
            var storageClass =
                    api.storage().v1().storageClasses().withName(name).get();
            return storageClass != null
                    && RETAIN.equals(storageClass.getReclaimPolicy())
                    && !storageClass.getProvisioner().equals("kubernetes.io/no-provisioner");
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            return false;
        }
    }
}
