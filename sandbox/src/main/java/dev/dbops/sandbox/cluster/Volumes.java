package dev.dbops.sandbox.cluster;

import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Pvcs;
import dev.dbops.sandbox.api.Store;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimStatusBuilder;
import java.util.Set;

/** Binds claims, and grows them to what they ask for. */
record Volumes(Store store, Set<String> held) implements Controller {
    @Override
    public void step() {
        for (PersistentVolumeClaim claim : store.all(PersistentVolumeClaim.class)) {
            if (!Pvcs.capacity(claim).equals(Pvcs.requested(claim)) && !held.contains(Pods.name(claim))) {
                claim.setStatus(new PersistentVolumeClaimStatusBuilder()
                        .withPhase("Bound")
                        .withCapacity(claim.getSpec().getResources().getRequests())
                        .build());
                store.save(claim);
            }
        }
    }
}
