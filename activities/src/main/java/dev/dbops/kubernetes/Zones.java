package dev.dbops.kubernetes;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Optional;

/** Finds a pod's zone: from the pod's label on newer Kubernetes, else from its node, if the worker may read nodes. */
public final class Zones {
    private static final String LABEL = "topology.kubernetes.io/zone";

    private final Cache<String, Optional<String>> byNode =
            CacheBuilder.newBuilder().expireAfterWrite(Duration.ofHours(1)).build();
    private final KubernetesClient api;

    Zones(KubernetesClient api) {
        this.api = api;
    }

    public Optional<String> of(Pod pod) {
        return Pods.label(pod, LABEL)
                .or(() -> Optional.ofNullable(pod.getSpec().getNodeName())
                        .flatMap(node -> byNode.asMap().computeIfAbsent(node, this::read)));
    }

    private Optional<String> read(String name) {
        try {
            return Optional.ofNullable(api.nodes().withName(name).get()).flatMap(node -> Pods.label(node, LABEL));
        } catch (KubernetesClientException unreadable) {
            return Optional.empty();
        }
    }
}
