package dev.dbops.sandbox.cluster;

import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.sandbox.api.ApiServer;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.storage.StorageClass;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A simulated Kubernetes. Namespaces are independent, and are created on first use. */
public final class SimulatedKubernetes {
    private final Map<String, SimulatedNamespace> namespaces = new ConcurrentHashMap<>();
    private final ApiServer server =
            new ApiServer(call -> namespace(call.namespace()).answer(call));

    /** Creates a Kubernetes cluster with two StorageClasses: "standard", which allows volume expansion, and "fixed", which does not. */
    public SimulatedKubernetes() {
        for (String name : List.of("standard", "fixed")) {
            StorageClass storageClass = new StorageClass();
            storageClass.setMetadata(new ObjectMetaBuilder().withName(name).build());
            storageClass.setAllowVolumeExpansion(name.equals("standard"));
            namespace("").create(storageClass);
        }
    }

    public SimulatedNamespace namespace(String name) {
        return namespaces.computeIfAbsent(
                name, unseen -> new SimulatedNamespace(name, server.store(name), server.store("")));
    }

    /** Returns a client for the worker. It reads no kubeconfig, and can reach only the simulation. */
    public Kubernetes connect() {
        Config config = new ConfigBuilder(Config.empty())
                .withMasterUrl("http://simulated-kubernetes")
                .build();
        return new Kubernetes(
                Kubernetes.builder(config)
                        .withHttpClientFactory(server.transport())
                        .build(),
                (pod, container, command, input, limit) ->
                        namespace(pod.getMetadata().getNamespace()).exec(Pods.name(pod), command));
    }
}
