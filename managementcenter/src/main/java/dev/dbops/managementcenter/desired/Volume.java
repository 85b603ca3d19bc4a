package dev.dbops.managementcenter.desired;

import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.spec.Amount;
import dev.dbops.managementcenter.spec.Persistence;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Builds and identifies the PVC that Management Center mounts at /data. */
public final class Volume {
    static final String NAME = "mancenter-storage";
    private static final String MADE_FOR = "dbops.dev/made-for";

    private Volume() {}

    public static String templateClaimName(CenterRef center) {
        return NAME + "-" + center.name() + "-0";
    }

    public static Optional<String> claimName(Owner owner) {
        Persistence persistence = owner.spec().persistence();
        if (!persistence.enabled()) {
            return Optional.empty();
        }
        return Optional.of(
                persistence.makesClaim() ? templateClaimName(owner.ref()) : persistence.existingVolumeClaimName());
    }

    /** Returns whether the PVC was created for this ManagementCenter. An annotation marks it, because an owner reference would get the PVC garbage-collected. */
    public static boolean wasMadeFor(PersistentVolumeClaim claim, String resourceUid) {
        return resourceUid.equals(claim.getMetadata().getAnnotations().get(MADE_FOR));
    }

    /**
     * Reads the persistence settings from the existing StatefulSet. Its volumeClaimTemplates are immutable, which makes them more
     * reliable than the ManagementCenter's last-successful-spec annotation.
     */
    public static Persistence persistenceOf(StatefulSet live) {
        Amount unused = Persistence.DEFAULT.size();
        if (!live.getSpec().getVolumeClaimTemplates().isEmpty()) {
            PersistentVolumeClaimSpec claim =
                    live.getSpec().getVolumeClaimTemplates().get(0).getSpec();
            Quantity size =
                    Objects.requireNonNull(claim.getResources().getRequests().get("storage"));
            return new Persistence(true, new Amount(size.toString()), claim.getStorageClassName(), "");
        }
        return live.getSpec().getTemplate().getSpec().getVolumes().stream()
                .filter(volume -> volume.getName().equals(NAME) && volume.getPersistentVolumeClaim() != null)
                .map(volume -> new Persistence(
                        true, unused, null, volume.getPersistentVolumeClaim().getClaimName()))
                .findFirst()
                .orElse(new Persistence(false, unused, null, ""));
    }

    static List<PersistentVolumeClaim> templates(Owner owner, Optional<StatefulSet> live) {
        Persistence persistence = owner.spec().persistence();
        if (!persistence.makesClaim()) {
            return List.of();
        }
        // volumeClaimTemplates are immutable, so an existing template keeps its labels and annotations.
        ObjectMeta metadata = live.flatMap(
                        set -> set.getSpec().getVolumeClaimTemplates().stream().findFirst())
                .map(PersistentVolumeClaim::getMetadata)
                .orElseGet(() -> new ObjectMetaBuilder()
                        .withName(NAME)
                        .withLabels(owner.labels())
                        .addToAnnotations(owner.spec().annotations())
                        .addToAnnotations(MADE_FOR, owner.uid())
                        .build());
        return List.of(new PersistentVolumeClaimBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withAccessModes("ReadWriteOnce")
                .withStorageClassName(persistence.storageClass())
                .withNewResources()
                .addToRequests("storage", new Quantity(persistence.size().text()))
                .endResources()
                .endSpec()
                .build());
    }
}
