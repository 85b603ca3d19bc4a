package dev.dbops.sandbox.cluster;

import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.api.Store;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.apps.ControllerRevisionBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatusBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Simulates the StatefulSet controller: OrderedReady or Parallel pods, PVCs, revisions, and RollingUpdate or OnDelete. */
record StatefulSets(Store store, Kubelet kubelet) {
    private static final String REVISION = "controller-revision-hash";

    static String revisionOf(Store store, HasMetadata workload) {
        return Pods.name(workload) + "-"
                + Integer.toHexString(store.json(workload).at("/spec/template").hashCode());
    }

    void step() {
        for (StatefulSet set : store.all(StatefulSet.class)) {
            Long generation = set.getMetadata().getGeneration();
            if (set.getStatus() == null || !generation.equals(set.getStatus().getObservedGeneration())) {
                set.setStatus(new StatefulSetStatusBuilder()
                        .withObservedGeneration(generation)
                        .withUpdateRevision(revisionOf(store, set))
                        .build());
                saveRevision(set);
                store.save(set);
            } else if (scaleUp(set) && scaleDown(set)) {
                roll(set);
            }
        }
    }

    private void saveRevision(StatefulSet set) {
        store.save(new ControllerRevisionBuilder()
                .withNewMetadata()
                .withName(revisionOf(store, set))
                .endMetadata()
                .withData(Map.of("spec", Map.of("template", store.json(set).at("/spec/template"))))
                .build());
    }

    /** Creates missing pods. With OrderedReady, stops and returns false at the first pod that is not Ready. */
    private boolean scaleUp(StatefulSet set) {
        for (int ordinal = 0; ordinal < set.getSpec().getReplicas(); ordinal++) {
            String name = Pods.name(set) + "-" + ordinal;
            Optional<Pod> pod = store.find(Pod.class, name);
            if (pod.isEmpty()) {
                create(set, name);
            }
            if (inOrder(set) && pod.filter(Pods::ready).isEmpty()) {
                return false;
            }
        }
        return true;
    }

    private boolean scaleDown(StatefulSet set) {
        List<Pod> surplus = highestFirst(set).stream()
                .filter(pod -> ordinal(pod) >= set.getSpec().getReplicas())
                .toList();
        surplus.stream().limit(inOrder(set) ? 1 : surplus.size()).forEach(kubelet::terminate);
        return surplus.isEmpty();
    }

    /** Performs a RollingUpdate from the highest ordinal down. Like the real controller, it ignores which pod is the primary. */
    private void roll(StatefulSet set) {
        if ("OnDelete".equals(set.getSpec().getUpdateStrategy().getType())) {
            return;
        }
        for (Pod pod : highestFirst(set)) {
            if (!Pods.label(pod, REVISION).orElseThrow().equals(set.getStatus().getUpdateRevision())) {
                kubelet.terminate(pod);
            }
            if (!Pods.ready(pod)) {
                return;
            }
        }
    }

    private void create(StatefulSet set, String name) {
        Pod pod = Kubelet.podOf(set, name, set.getSpec().getTemplate());
        pod.getMetadata().getLabels().put(REVISION, set.getStatus().getUpdateRevision());
        for (PersistentVolumeClaim template : set.getSpec().getVolumeClaimTemplates()) {
            String pvcName = Pods.name(template) + "-" + name;
            var volume = new VolumeBuilder().withName(Pods.name(template)).withNewPersistentVolumeClaim(pvcName, false);
            pod.getSpec().getVolumes().add(volume.build());
            if (store.find(PersistentVolumeClaim.class, pvcName).isEmpty()) {
                PersistentVolumeClaim pvc = new PersistentVolumeClaimBuilder(template).build();
                pvc.getMetadata().setName(pvcName);
                store.save(pvc);
            }
        }
        store.save(pod);
    }

    private List<Pod> highestFirst(StatefulSet set) {
        return store.ownedBy(set, Pod.class).stream()
                .sorted(Comparator.comparingInt(StatefulSets::ordinal).reversed())
                .toList();
    }

    private static boolean inOrder(StatefulSet set) {
        return !"Parallel".equals(set.getSpec().getPodManagementPolicy());
    }

    private static int ordinal(Pod pod) {
        return Integer.parseInt(Pods.name(pod).substring(Pods.name(pod).lastIndexOf('-') + 1));
    }
}
