package dev.dbops.platform.kubeblocks;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.platform.Document;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.Platform;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds KubeBlocks Clusters. The worker needs RBAC permissions for KubeBlocks' resources only if it operates on them. */
public record KubeBlocksPlatform(KubernetesClient api, EngineKind.Finder engines) implements Platform {

    @Override
    public List<RbacRules> rbacRules() {
        return List.of(
                new RbacRules("kubeblocks", "kubeblocks.enabled", false),
                new RbacRules("kubeblocks-definitions", "kubeblocks.enabled", true));
    }

    @Override
    public Optional<ManagedCluster> find(ClusterRef ref) {
        try {
            return Release.servedBy(api)
                    .flatMap(release -> release.apps("Cluster")
                            .find(api, ref.namespace(), ref.name())
                            .map(found -> new KubeBlocksCluster(
                                    new ClusterObject(api, ref, release), found, engines, new ConcurrentHashMap<>())));
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            // Refuse if KubeBlocks pods with this cluster name exist. Treated as plain workloads, they would be
            // restarted without regard to their roles.
            LabelSelector its = new LabelSelector(List.of(), ClusterObject.labels(ref.name()));
            boolean fitsInLabel = ref.name().length() <= 63;
            if (fitsInLabel && !Lookup.list(api.pods(), ref.namespace(), its).isEmpty()) {
                throw new Refusal(ref + " is run by KubeBlocks, but the worker may not read clusters in " + Release.APPS
                        + "; grant it the RBAC permissions that docs/kubeblocks.md lists");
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
            return Release.servedBy(api).stream()
                    .flatMap(release -> release.apps("Cluster").labelled(api, namespace, selector).stream())
                    .map(Document::ref)
                    .toList();
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403, 404);
            return List.of();
        }
    }
}
