package dev.dbops.platform.cloudnativepg;

import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.component.ComponentState.Layout;
import dev.dbops.engine.postgres.PostgresServer;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Rebuilder.Replica;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;

/** Deletes the instance's PVCs and pod, as "kubectl cnpg destroy" does. The operator then clones a new one from the primary. */
record InstanceRebuilder() implements Rebuilder {
    @Override
    public String means() {
        return "a new instance from the operator";
    }

    @Override
    public Optional<Obstacle> obstacle(Replica replica) {
        ClusterObject cluster = ClusterObject.of(replica.state().resource());
        if (cluster.targetPrimary().equals(replica.name())) {
            return Obstacle.of("the operator is making it the primary");
        }
        return claims(replica).isEmpty() ? Obstacle.of("its PVCs were not found") : Optional.empty();
    }

    /** The PVCs remain until the pod is deleted. */
    @Override
    public void discard(Replica replica) {
        KubernetesClient api = replica.state().api();
        for (PersistentVolumeClaim pvc : claims(replica)) {
            if (!pvc.isMarkedForDeletion()) {
                api.resource(pvc)
                        .lockResourceVersion(pvc.getMetadata().getResourceVersion())
                        .delete();
            }
        }
    }

    @Override
    public boolean needsNewPod() {
        return true;
    }

    @Override
    public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
        return PostgresServer.copyProgress(state, primary, ClusterObject.CONTAINER);
    }

    private static List<PersistentVolumeClaim> claims(Replica replica) {
        ComponentState state = replica.state();
        Layout layout = state.layout();
        return layout.volumes().stream()
                .map(volume -> layout.claim(volume, replica.name()))
                .flatMap(name -> Lookup.find(state.api().persistentVolumeClaims(), state.namespace(), name).stream())
                .filter(claim -> Pods.label(claim, "cnpg.io/instanceName").equals(Optional.of(replica.name())))
                .toList();
    }
}
