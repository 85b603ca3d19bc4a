package dev.dbops.platform.operators;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.BackupMethods;
import dev.dbops.platform.ClusterNames;
import dev.dbops.platform.WorkloadSummaries;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.Platform;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds clusters of StatefulSets and Deployments, and regroups the workloads that a known operator (such as Zalando's) created. A cluster without
 * an operator is passed through unchanged, at no extra API call.
 */
public record OperatorsPlatform(
        KubernetesClient api, EngineKind.Finder engines, Platform plain, Function<String, ClusterNames> namesIn)
        implements Platform {
    public OperatorsPlatform(KubernetesClient api, EngineKind.Finder engines, Platform plain) {
        this(api, engines, plain, namespace -> ClusterNames.in(api, namespace));
    }

    @Override
    public Platform withCache() {
        return new OperatorsPlatform(api, engines, plain.withCache(), ClusterNames.withCache(api));
    }

    @Override
    public Optional<ManagedCluster> find(ClusterRef cluster) {
        Optional<ManagedCluster> found;
        try {
            found = plain.find(cluster);
        } catch (Refusal ungrouped) {
            // The "release" label is ambiguous. An operator may have copied it, so look for an operator's cluster.
            return Optional.of(operated(cluster).orElseThrow(() -> ungrouped));
        }
        return found.filter(each -> each.resources().stream().noneMatch(Parts::isPart))
                .or(() -> operated(cluster))
                .or(() -> found);
    }

    @Override
    public Optional<ManagedCluster> findRelabelled(ClusterRef cluster) {
        return plain.findRelabelled(cluster)
                .filter(found -> found.resources().stream().noneMatch(Parts::isPart));
    }

    private Optional<ManagedCluster> operated(ClusterRef cluster) {
        Parts parts = parts(cluster.namespace()).readWhole(api, cluster.name());
        List<HasMetadata> workloads = parts.called(cluster.name());
        return workloads.stream().anyMatch(Parts::isPart)
                ? Optional.of(new ClusterAssembler(api, engines, parts, workloads).cluster())
                : Optional.empty();
    }

    @Override
    public Optional<String> queueOf(HasMetadata resource) {
        if (!(resource instanceof StatefulSet || resource instanceof Deployment) || !Parts.isPart(resource)) {
            return plain.queueOf(resource);
        }
        Parts parts = parts(Pods.namespace(resource));
        return parts.of(resource).map(parts::queueOf);
    }

    @Override
    public List<String> names(String namespace) {
        Parts parts = parts(namespace);
        return parts.plain().workloads().stream()
                .map(workload -> Parts.isPart(workload)
                        ? parts.preferred(parts.plain().clusterOf(workload))
                        : parts.plain().clusterOf(workload))
                .toList();
    }

    /** Lists the matching clusters. An operator's workloads count as one cluster, so that an operation on many clusters runs only once on it. */
    @Override
    public List<ClusterRef> select(@Nullable String namespace, String selector) {
        Map<String, Parts> operated = WorkloadSummaries.list(api, namespace, selector).stream()
                .filter(Parts::isPart)
                .map(Pods::namespace)
                .distinct()
                .collect(Collectors.toMap(each -> each, this::parts));
        return plain.select(namespace, selector).stream()
                .map(found -> Optional.ofNullable(operated.get(found.namespace()))
                        .map(parts -> new ClusterRef(found.namespace(), parts.preferred(found.name())))
                        .orElse(found))
                .toList();
    }

    @Override
    public List<ClusterRef> mayHaveBackups(@Nullable String namespace) {
        return WorkloadSummaries.list(api, namespace, "").stream()
                .filter(workload ->
                        Pods.annotation(workload, BackupMethods.ANNOTATION).isPresent())
                .flatMap(workload -> deployedAs(workload).stream())
                .toList();
    }

    @Override
    public Optional<ClusterRef> deployedAs(HasMetadata workload) {
        return plain.deployedAs(workload);
    }

    private Parts parts(String namespace) {
        return Parts.among(namesIn.apply(namespace));
    }
}
