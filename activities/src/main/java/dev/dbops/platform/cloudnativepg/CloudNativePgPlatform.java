package dev.dbops.platform.cloudnativepg;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.Platform;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A cluster is the CloudNativePG Cluster of that name, with its Poolers. A worker needs no rights on those where there are none. */
public record CloudNativePgPlatform(KubernetesClient api) implements Platform {
    @Override
    public List<RbacRules> rights() {
        return List.of(new RbacRules("cloudnativepg", "cloudnativepg.enabled", false));
    }

    @Override
    public Optional<ManagedCluster> find(ClusterRef ref) {
        ClusterApi cluster = new ClusterApi(api, ref);
        try {
            return Optional.ofNullable(cluster.resource().get())
                    .map(found -> new CloudNativePgCluster(cluster, ClusterObject.of(found)));
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != 403) {
                throw failure;
            } else if (ref.name().length() <= 63
                    && !cluster.pods().isEmpty()) { // its Pooler would be taken for the cluster
                throw new Refusal(ref + " is run by CloudNativePG, but the worker may not read clusters in "
                        + Kind.GROUP + "; set the chart's value cloudnativepg.enabled");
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
            return Lookup.list(Kind.CLUSTER.in(api), namespace, selector).stream()
                    .map(cluster -> new ClusterRef(cluster.getMetadata().getNamespace(), Pods.name(cluster)))
                    .toList();
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != 403 && failure.getCode() != 404) {
                throw failure;
            }
            return List.of();
        }
    }
}
