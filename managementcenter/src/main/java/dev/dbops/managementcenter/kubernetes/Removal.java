package dev.dbops.managementcenter.kubernetes;

import dev.dbops.kubernetes.Lookup;
import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.desired.Owner;
import dev.dbops.managementcenter.desired.Volume;
import dev.dbops.managementcenter.spec.VolumePolicy;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;

/** Deletes the objects of a deleted resource. It never parses the spec, which may be invalid. */
final class Removal {
    private Removal() {}

    /** Returns the objects that still existed. */
    static List<String> advance(CenterResource resource) {
        // With --cascade=orphan, the garbage collector adds this finalizer and then removes our owner references.
        // Delete
        // nothing.
        if (resource.metadata().getFinalizers().contains("orphan")) {
            return List.of();
        }
        CenterRef center = resource.ref();
        KubernetesClient client = resource.client();
        OwnedObjects objects = new OwnedObjects(resource);
        List<String> left = new ArrayList<>();
        for (Kind kind : Kind.OWNED) {
            if (objects.ours(kind).isPresent()) {
                left.add(kind + " " + center.name());
                objects.delete(kind);
            }
        }
        if (objects.isTakenByAnother(Kind.StatefulSet)) {
            return left;
        }
        Lookup.find(client.pods(), center.namespace(), center.name() + "-0")
                .filter(pod -> pod.getMetadata().getLabels().entrySet().containsAll(Owner.COMMON_LABELS.entrySet()))
                .ifPresent(pod -> left.add("Pod " + pod.getMetadata().getName()));
        if (VolumePolicy.Delete.isAskedFor(resource.metadata().getAnnotations())) {
            PersistentVolumeClaim pvc = Lookup.find(
                            client.persistentVolumeClaims(), center.namespace(), Volume.templateClaimName(center))
                    .orElse(null);
            if (pvc != null && Volume.wasMadeFor(pvc, resource.metadata().getUid())) {
                left.add("PersistentVolumeClaim " + pvc.getMetadata().getName());
                OwnedObjects.deleteUnchanged(client.resource(pvc), pvc);
            }
        }
        return left;
    }
}
