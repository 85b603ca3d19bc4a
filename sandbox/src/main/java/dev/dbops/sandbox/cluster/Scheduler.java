package dev.dbops.sandbox.cluster;

import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.api.Store;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;

/** Only a pod with a node selector gets a node. Nodes belong to no namespace, so that is how tests keep out of each other's way. */
record Scheduler(Store nodes) {
    /** Gives it the first that matches and is not cordoned. False if it needs one and there is none. */
    boolean place(Pod pod) {
        PodSpec spec = pod.getSpec();
        if (spec.getNodeName() != null || spec.getNodeSelector().isEmpty()) {
            return true;
        }
        synchronized (nodes) {
            spec.setNodeName(nodes.all(Node.class).stream()
                    .filter(node -> !Nodes.cordoned(node)
                            && node.getMetadata()
                                    .getLabels()
                                    .entrySet()
                                    .containsAll(spec.getNodeSelector().entrySet()))
                    .map(Pods::name)
                    .findFirst()
                    .orElse(null));
        }
        return spec.getNodeName() != null;
    }
}
