package dev.dbops.platform.kubeblocks;

import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Pending;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;

/** KubeBlocks updates no pod that is not Ready, so a rollback would wait for ever on the one that the change broke. */
final class StuckPods {
    private StuckPods() {}

    /** Once the restored template has reached the workload, deletes the pods that are down on another. */
    static void remove(ClusterObject object, String component) {
        Chain chain = object.waitFor("KubeBlocks to take up the rollback", object.resource())
                .until(() -> {
                    Chain now = Chain.read(object, component);
                    return Finding.unless(now.unpropagated().map(Pending::new), now);
                });
        for (Pod pod : chain.outdated()) {
            if (!Pods.ready(pod) && !Pods.leaving(pod)) {
                object.api()
                        .resource(pod)
                        .lockResourceVersion(pod.getMetadata().getResourceVersion())
                        .delete();
            }
        }
    }
}
