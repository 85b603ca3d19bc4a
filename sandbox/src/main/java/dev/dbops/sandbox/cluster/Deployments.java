package dev.dbops.sandbox.cluster;

import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.api.Store;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatusBuilder;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.api.model.apps.ReplicaSetBuilder;
import java.util.Comparator;
import java.util.List;

/** Simulates the Deployment and ReplicaSet controllers, with maxSurge 1. */
record Deployments(Store store, Kubelet kubelet) {
    private static final String REVISION = "deployment.kubernetes.io/revision";

    void step() {
        store.all(Deployment.class).forEach(this::step);
    }

    private void step(Deployment deployment) {
        ReplicaSet newest = newest(deployment);
        List<Pod> all = store.ownedBy(deployment, ReplicaSet.class).stream()
                .flatMap(set -> store.ownedBy(set, Pod.class).stream())
                .filter(pod -> !Pods.terminating(pod))
                .sorted(Comparator.<Pod, Boolean>comparing(pod -> pod.hasOwnerReferenceFor(newest))
                        .thenComparing(Pods::ready))
                .toList();
        int updated = (int)
                all.stream().filter(pod -> pod.hasOwnerReferenceFor(newest)).count();
        int wanted = deployment.getSpec().getReplicas();
        if (updated < wanted && all.size() <= wanted) {
            String name = Pods.name(newest) + "-" + store.version();
            store.save(Kubelet.podOf(newest, name, deployment.getSpec().getTemplate()));
        } else if (all.size() > wanted
                && all.stream().skip(1).filter(Pods::ready).count() >= wanted) {
            kubelet.terminate(all.get(0));
        }
        deployment.setStatus(new DeploymentStatusBuilder()
                .withObservedGeneration(deployment.getMetadata().getGeneration())
                .withUpdatedReplicas(updated)
                .build());
        store.save(deployment);
    }

    /** Finds or creates the ReplicaSet for the Deployment's current pod template. A rollback reuses the earlier ReplicaSet. */
    private ReplicaSet newest(Deployment deployment) {
        String name = StatefulSets.revisionOf(store, deployment);
        deployment.getMetadata().getAnnotations().put(REVISION, name);
        if (store.find(ReplicaSet.class, name).isEmpty()) {
            store.save(new ReplicaSetBuilder()
                    .withNewMetadata()
                    .withName(name)
                    .withLabels(deployment.getSpec().getTemplate().getMetadata().getLabels())
                    .addToAnnotations(REVISION, name)
                    .withOwnerReferences(Kubelet.ownerReference(deployment))
                    .endMetadata()
                    .build());
        }
        return store.find(ReplicaSet.class, name).orElseThrow();
    }
}
