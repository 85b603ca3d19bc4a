package dev.dbops.platform.kubeblocks;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.Platform;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A cluster is the KubeBlocks Cluster of that name. A worker needs no rights on KubeBlocks where there is none. */
public record KubeBlocksPlatform(KubernetesClient api, EngineKind.Finder engines) implements Platform {

    @Override
    public List<RbacRules> rights() {
        return List.of(
                new RbacRules("kubeblocks", "kubeblocks.enabled", false),
                new RbacRules("kubeblocks-definitions", "kubeblocks.enabled", true));
    }

    @Override
    public Optional<ManagedCluster> find(ClusterRef ref) {
        try {
            return Release.servedBy(api).flatMap(release -> find(ref, release));
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != 403) {
                throw failure;
            }
            refuseIfRunByKubeBlocks(ref);
            return Optional.empty();
        }
    }

    @Override
    public List<String> names(String namespace) {
        return clusters(kind -> kind.in(api, namespace).list().getItems()).stream()
                .map(ClusterRef::name)
                .toList();
    }

    @Override
    public List<ClusterRef> select(@Nullable String namespace, String selector) {
        return clusters(kind -> kind.labelled(api, namespace, selector));
    }

    private List<ClusterRef> clusters(Function<Kind, List<GenericKubernetesResource>> list) {
        try {
            return Release.servedBy(api).stream()
                    .flatMap(release -> list.apply(release.apps("Cluster")).stream())
                    .map(cluster -> new ClusterRef(cluster.getMetadata().getNamespace(), Pods.name(cluster)))
                    .toList();
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != 403 && failure.getCode() != 404) {
                throw failure;
            }
            return List.of();
        }
    }

    private Optional<ManagedCluster> find(ClusterRef ref, Release release) {
        return release.apps("Cluster")
                .find(api, ref.namespace(), ref.name())
                .map(cluster -> new KubeBlocksCluster(new ClusterObject(api, ref, release), cluster, engines));
    }

    /** Taken for plain workloads, its pods would be restarted with no regard to their roles. */
    private void refuseIfRunByKubeBlocks(ClusterRef ref) {
        boolean labelValue = ref.name().length() <= 63;
        LabelSelector its = new LabelSelector(List.of(), ClusterObject.labels(ref.name()));
        if (labelValue && !Lookup.list(api.pods(), ref.namespace(), its).isEmpty()) {
            throw new Refusal(ref + " is run by KubeBlocks, but the worker may not read clusters in " + Kind.APPS
                    + "; give it the rights that docs/kubeblocks.md lists");
        }
    }
}
