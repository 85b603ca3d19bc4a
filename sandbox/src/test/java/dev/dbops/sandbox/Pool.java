package dev.dbops.sandbox;

import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.cluster.Manifests;
import dev.dbops.sandbox.cluster.SimulatedNamespace;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;
import java.util.Map;

/** Two nodes of one namespace's own. Its databases begin on the first. */
record Pool(SimulatedNamespace namespace, SimulatedNamespace world) {
    Pool {
        for (String suffix : List.of("-a", "-b")) {
            world.create(new NodeBuilder()
                    .withNewMetadata()
                    .withName(namespace.name() + suffix)
                    .addToLabels("pool", namespace.name())
                    .endMetadata()
                    .withNewSpec()
                    .endSpec()
                    .withNewStatus()
                    .addToAllocatable(Map.of(
                            "pods", new Quantity("100"), "cpu", new Quantity("64"), "memory", new Quantity("1Ti")))
                    .addNewCondition()
                    .withType("Ready")
                    .withStatus("True")
                    .endCondition()
                    .endStatus()
                    .build());
        }
    }

    static Pool of(SimulatedNamespace namespace) {
        return new Pool(namespace, SimulatedTest.SANDBOX.kubernetes().namespace(""));
    }

    String first() {
        return namespace.name() + "-a";
    }

    String second() {
        return namespace.name() + "-b";
    }

    Pool with(String name, int members) {
        StatefulSet set = Manifests.database(name, name, members);
        set.getSpec().getTemplate().getSpec().setNodeSelector(Map.of("pool", namespace.name()));
        namespace.create(Manifests.configuration(name), set);
        return this;
    }

    /** Puts this member on the second node. */
    Pool elsewhere(String member) {
        namespace.edit(Pod.class, member, pod -> pod.getSpec().setNodeName(second()));
        return this;
    }

    void cordon(String name, boolean cordoned) {
        world.edit(Node.class, name, node -> node.getSpec().setUnschedulable(cordoned));
    }

    Node firstNode() {
        return world.get(Node.class, first());
    }

    List<String> onFirst() {
        return namespace.all(Pod.class).stream()
                .filter(pod -> first().equals(pod.getSpec().getNodeName()))
                .map(Pods::name)
                .toList();
    }
}
