package dev.dbops.platform.cloudnativepg;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.platform.Document;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.Platform;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds CloudNativePG Clusters, with their Poolers. Where there are none, the worker needs no RBAC permissions for them. */
public record CloudNativePgPlatform(KubernetesClient api) implements Platform {
    @Override
    public List<RbacRules> rbacRules() {
        return List.of(new RbacRules("cloudnativepg", "cloudnativepg.enabled", false));
    }

    @Override
    public Optional<ManagedCluster> find(ClusterRef ref) {
        ClusterApi cluster = new ClusterApi(api, ref);
        try {
            return cluster.find().map(found -> new CloudNativePgCluster(cluster, found));
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            // Otherwise its Pooler's Deployment would be mistaken for the cluster.
            if (ref.name().length() <= 63 && !cluster.pods().isEmpty()) {
                throw new Refusal(ref + " is run by CloudNativePG, but the worker may not read clusters in "
                        + ClusterApi.GROUP + "; set the chart's value cloudnativepg.enabled");
            }
            return Optional.empty();
        }
    }

    @Override
    public List<String> names(String namespace) {
        return select(namespace, "").stream().map(ClusterRef::name).toList();
    }

    @Override
    public List<ClusterRef> select(@Nullable String namespace, String selector) {
        try {
            return ClusterApi.kind("Cluster").labelled(api, namespace, selector).stream()
                    .map(Document::ref)
                    .toList();
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403, 404);
            return List.of();
        }
    }
}
