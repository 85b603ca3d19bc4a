package dev.dbops.platform;

import dev.dbops.cluster.Quantities;
import dev.dbops.kubernetes.Patch;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Objects;

/** Reads and increases the size of a PVC. */
public final class Pvcs {
    private static final String STORAGE = "storage";

    private Pvcs() {}

    public static String requested(PersistentVolumeClaim claim) {
        return String.valueOf(claim.getSpec().getResources().getRequests().get(STORAGE));
    }

    /** Returns the PVC's actual capacity, which may be more than was requested. */
    public static String capacity(PersistentVolumeClaim claim) {
        Map<String, Quantity> capacity =
                claim.getStatus() == null ? null : claim.getStatus().getCapacity();
        return capacity == null ? "0" : Objects.toString(capacity.get(STORAGE), "0");
    }

    public static void grow(KubernetesClient api, String namespace, String name, String size) {
        Patch.merge(api.persistentVolumeClaims().inNamespace(namespace).withName(name), (claim, patch) -> {
            if (Quantities.compare(requested(claim), size) < 0) {
                patch.at("/spec/resources/requests").put(STORAGE, size);
            }
        });
    }
}
