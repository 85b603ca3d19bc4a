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
import java.util.Optional;

/** Takes away what a deleted resource made. It never reads the spec, which may be the reason for the deletion. */
final class Removal {
    private Removal() {}

    /** Returns what was still there. */
    static List<String> advance(CenterResource resource) {
        // With --cascade=orphan the garbage collector first has this finalizer, then leaves objects that are not ours.
        if (resource.metadata().getFinalizers().contains("orphan")) {
            return List.of();
        }
        CenterRef center = resource.ref();
        KubernetesClient client = resource.client();
        OwnedObjects objects = new OwnedObjects(resource);
        List<String> left = new ArrayList<>();
        for (Kind kind : Kind.OWNED) {
            objects.ours(kind).ifPresent(object -> left.add(kind + " " + center.name()));
            objects.delete(kind);
        }
        if (objects.isTakenByAnother(Kind.StatefulSet)) {
            return left;
        }
        Lookup.find(client.pods(), center.namespace(), center.name() + "-0")
                .filter(pod -> pod.getMetadata().getLabels().entrySet().containsAll(Owner.COMMON_LABELS.entrySet()))
                .ifPresent(pod -> left.add("Pod " + pod.getMetadata().getName()));
        claimToDelete(resource).ifPresent(claim -> {
            left.add("PersistentVolumeClaim " + claim.getMetadata().getName());
            OwnedObjects.deleteUnchanged(client.resource(claim), claim);
        });
        return left;
    }

    private static Optional<PersistentVolumeClaim> claimToDelete(CenterResource resource) {
        if (!VolumePolicy.Delete.isAskedFor(resource.metadata().getAnnotations())) {
            return Optional.empty();
        }
        CenterRef center = resource.ref();
        return Lookup.find(
                        resource.client().persistentVolumeClaims(),
                        center.namespace(),
                        Volume.templateClaimName(center))
                .filter(claim -> Volume.wasMadeFor(claim, resource.metadata().getUid()));
    }
}
