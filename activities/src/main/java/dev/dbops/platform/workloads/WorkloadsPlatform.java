package dev.dbops.platform.workloads;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentSpec;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.ClusterNames;
import dev.dbops.platform.WorkloadSummaries;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.Platform;
import dev.dbops.workload.WorkloadsCluster;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds clusters that consist of plain StatefulSets and Deployments, grouped by their instance label or Helm release. */
public record WorkloadsPlatform(
        KubernetesClient api,
        EngineKind.Finder engines,
        @Nullable Function<String, ClusterNames> cache) implements Platform {
    public WorkloadsPlatform(KubernetesClient api, EngineKind.Finder engines) {
        this(api, engines, null);
    }

    @Override
    public Platform withCache() {
        return new WorkloadsPlatform(api, engines, ClusterNames.withCache(api));
    }

    public static ClusterRef clusterOf(KubernetesClient api, HasMetadata workload) {
        return clusterOf(workload, namespace -> ClusterNames.in(api, namespace));
    }

    private static ClusterRef clusterOf(HasMetadata workload, Function<String, ClusterNames> inNamespace) {
        String namespace = Pods.namespace(workload);
        ClusterNames names = ClusterNames.dependsOnOthers(workload)
                ? inNamespace.apply(namespace)
                : new ClusterNames(List.of(workload));
        return new ClusterRef(namespace, names.clusterOf(workload));
    }

    @Override
    public Optional<ManagedCluster> find(ClusterRef cluster) {
        return cluster(workloads(cluster), workload -> true);
    }

    @Override
    public Optional<ManagedCluster> findRelabelled(ClusterRef cluster) {
        ClusterNames names =
                cache == null ? ClusterNames.in(api, cluster.namespace()) : cache.apply(cluster.namespace());
        Predicate<HasMetadata> relabelled =
                workload -> ClusterNames.originalInstance(workload).equals(Optional.of(cluster.name()));
        List<String> labels = names.workloads().stream()
                .filter(relabelled)
                .map(names::clusterOf)
                .distinct()
                .toList();
        if (labels.size() > 1) {
            throw new Refusal("the pods labelled " + ClusterNames.INSTANCE + "=" + cluster.name()
                    + " belong to the clusters " + Names.list(labels) + "; name one of those");
        }
        return labels.stream()
                .findFirst()
                .flatMap(label -> cluster(WorkloadSummaries.whole(api, names.called(label)), relabelled));
    }

    @Override
    public Optional<String> queueOf(HasMetadata resource) {
        if (ClusterNames.originalInstance(resource).isPresent()) {
            return Pods.label(resource, ClusterNames.INSTANCE);
        }
        boolean workload = resource instanceof StatefulSet || resource instanceof Deployment;
        return Pods.label(resource, ClusterNames.RELEASE)
                .filter(release ->
                        workload && Pods.label(resource, ClusterNames.INSTANCE).isEmpty())
                .map(release -> namesAround(Pods.namespace(resource), Pods.name(resource))
                        .queueOf(resource));
    }

    /** Reads the workloads again. Returns empty if any has been deleted, or relabelled so that it may now belong to another cluster. */
    private Optional<ManagedCluster> readAgain(List<HasMetadata> known, Predicate<HasMetadata> wanted) {
        List<HasMetadata> workloads = known.stream()
                .flatMap(old -> Stream.ofNullable(api.resource(old).get())
                        .filter(now -> Stream.of(ClusterNames.INSTANCE, ClusterNames.RELEASE)
                                .allMatch(key -> Pods.label(now, key).equals(Pods.label(old, key)))))
                .toList();
        return workloads.size() == known.size() ? cluster(workloads, wanted) : Optional.empty();
    }

    /** Components are named among all the workloads, so that they and their stop records have one name, however the cluster was called. */
    private Optional<ManagedCluster> cluster(List<HasMetadata> all, Predicate<HasMetadata> wanted) {
        List<HasMetadata> workloads = all.stream().filter(wanted).toList();
        if (workloads.isEmpty()) {
            return Optional.empty();
        }
        List<ComponentSpec> specs = workloads.stream()
                .map(workload -> WorkloadsCluster.specOf(workload, all))
                .toList();
        var components = WorkloadsCluster.componentsOf(api, specs, engines);
        return Optional.of(new WorkloadsCluster("Workloads", workloads, components, () -> readAgain(all, wanted)));
    }

    @Override
    public List<String> names(String namespace) {
        ClusterNames names = ClusterNames.in(api, namespace);
        return names.workloads().stream().map(names::clusterOf).toList();
    }

    @Override
    public List<ClusterRef> select(@Nullable String namespace, String selector) {
        Function<String, ClusterNames> read = requireNonNullElse(cache, ClusterNames.withCache(api));
        return WorkloadSummaries.list(api, namespace, selector).stream()
                .map(workload -> clusterOf(workload, read))
                .toList();
    }

    @Override
    public Optional<ClusterRef> deployedAs(HasMetadata workload) {
        return Optional.of(clusterOf(api, workload));
    }

    private ClusterNames namesAround(String namespace, String name) {
        return cache == null
                ? ClusterNames.around(api, namespace, name)
                : cache.apply(namespace).around(name);
    }

    private List<HasMetadata> workloads(ClusterRef cluster) {
        String name = cluster.name();
        List<HasMetadata> found = cache == null
                ? ClusterNames.labelled(api, cluster.namespace(), ClusterNames.INSTANCE, name)
                : List.of();
        if (!found.isEmpty()) {
            return found;
        }
        ClusterNames names = namesAround(cluster.namespace(), name);
        List<HasMetadata> called = names.called(name);
        List<String> sharing = Pods.names(names.labelledRelease(name));
        if (called.isEmpty() && !sharing.isEmpty()) {
            throw new Refusal(Names.list(sharing) + " are labelled " + ClusterNames.RELEASE + "=" + name
                    + ", but nothing shows that they are one Helm release; name one of them, or label those that"
                    + " belong together " + ClusterNames.INSTANCE + "=" + name);
        }
        return cache == null ? called : WorkloadSummaries.whole(api, called);
    }
}
