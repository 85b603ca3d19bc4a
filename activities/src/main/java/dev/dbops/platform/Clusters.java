package dev.dbops.platform;

import static java.util.stream.Collectors.joining;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.Selection;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.Target;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.Platform;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Finds a cluster by name, on whichever platform runs it. */
public final class Clusters {
    private static final String IGNORE = "dbops.dev/ignore";
    private static final int MOST_CHOICES = 20;
    public static final Comparator<ClusterRef> ORDER =
            Comparator.comparing(ClusterRef::namespace).thenComparing(ClusterRef::name);

    private final Kubernetes kubernetes;
    private final List<Platform> platforms;

    /** Cached, because a search by label makes the API server scan the whole namespace. */
    private final Cache<Search, ManagedCluster> searches = CacheBuilder.newBuilder()
            .expireAfterWrite(Duration.ofSeconds(20))
            .maximumSize(200)
            .build();

    private record Search(String runId, ClusterRef cluster) {}

    public Clusters(Kubernetes kubernetes, List<Platform> platforms) {
        this.kubernetes = kubernetes;
        this.platforms = platforms;
    }

    public Kubernetes kubernetes() {
        return kubernetes;
    }

    public KubernetesClient api() {
        return kubernetes.api();
    }

    /** See {@link Platform#withCache}. */
    public Clusters withCache() {
        return new Clusters(
                kubernetes, platforms.stream().map(Platform::withCache).toList());
    }

    /** Reads the cluster again. Only the list of its objects is cached, briefly and for one workflow run. */
    public ManagedCluster find(ClusterRef cluster) {
        return recent(cluster).flatMap(ManagedCluster::readAgain).orElseGet(() -> {
            ManagedCluster found = search(cluster);
            Heartbeat.runId().ifPresent(run -> searches.put(new Search(run, cluster), found));
            return found;
        });
    }

    /** The cluster's objects, for references such as an Event's. Their content may be up to 20 seconds old. */
    public List<HasMetadata> resources(ClusterRef cluster) {
        return recentlyFound(cluster).resources();
    }

    /** May be up to 20 seconds old, so use it only for what seldom changes. */
    public ManagedCluster recentlyFound(ClusterRef cluster) {
        return recent(cluster).orElseGet(() -> find(cluster));
    }

    /** Operations on the same workloads share one queue, whichever name the user gave. */
    public ClusterRef queueOf(ClusterRef cluster) {
        try {
            return resources(cluster).stream()
                    .limit(1)
                    .flatMap(resource -> platforms.stream().flatMap(platform -> platform.queueOf(resource).stream()))
                    .findFirst()
                    .map(name -> new ClusterRef(cluster.namespace(), name))
                    .orElse(cluster);
        } catch (Refusal gone) {
            return cluster;
        }
    }

    private Optional<ManagedCluster> recent(ClusterRef cluster) {
        return Heartbeat.runId().map(run -> searches.getIfPresent(new Search(run, cluster)));
    }

    private ManagedCluster search(ClusterRef cluster) {
        // An operator's workloads may be labelled with its cluster's name too, so plain workloads are tried last.
        Platform plain = platforms.get(platforms.size() - 1);
        List<ManagedCluster> operated = platforms.subList(0, platforms.size() - 1).stream()
                .flatMap(platform -> platform.find(cluster).stream())
                .toList();
        if (operated.isEmpty()) {
            return plain.find(cluster).orElseThrow(() -> notFound(cluster));
        }
        Predicate<HasMetadata> ignored = resource -> Pods.hasAnnotation(resource, IGNORE, "true");
        List<ManagedCluster> wanted = new ArrayList<>(operated);
        wanted.removeIf(each -> operated.size() > 1 && each.resources().stream().anyMatch(ignored));
        if (wanted.size() != 1) {
            throw new Refusal(cluster + " is the name of a cluster of "
                    + operated.stream().map(ManagedCluster::platform).collect(joining(" and of "))
                    + "; choose by giving all but one of them the annotation " + IGNORE + "=true");
        }
        return wanted.get(0);
    }

    /** Sorted by namespace and name. A worker limited to some namespaces lists each, as it may lack cluster-wide permissions. */
    public List<ClusterRef> select(Selection selection) {
        String namespace = selection.namespace();
        return select(namespace == null ? kubernetes.namespaces() : List.of(namespace), selection.selector());
    }

    /** An empty list means all namespaces, and an empty selector matches every cluster. */
    public List<ClusterRef> select(List<String> namespaces, String selector) {
        return platforms.stream()
                .flatMap(platform -> namespaces.isEmpty()
                        ? platform.select(null, selector).stream()
                        : namespaces.stream().flatMap(each -> platform.select(each, selector).stream()))
                .distinct()
                .sorted(ORDER)
                .toList();
    }

    /** Whether any platform has a cluster of this name. */
    public boolean exists(ClusterRef cluster) {
        return platforms.stream().anyMatch(platform -> platform.find(cluster).isPresent());
    }

    /** The name by which this workload's cluster is found. */
    public Optional<ClusterRef> deployedAs(HasMetadata workload) {
        return platforms.stream()
                .flatMap(platform -> platform.deployedAs(workload).stream())
                .findFirst();
    }

    /** The cluster and component to which this workload corresponds. */
    public Optional<Target> targetOf(HasMetadata workload) {
        String uid = Pods.uid(workload);
        return platforms.stream()
                .flatMap(platform -> platform.deployedAs(workload).stream())
                .flatMap(cluster -> search(cluster).components().stream()
                        .filter(component -> uid.equals(
                                Pods.uid(component.read(kubernetes, cluster).resource())))
                        .map(component -> Target.of(cluster.namespace(), cluster.name(), component.name())))
                .findFirst();
    }

    public LiveComponent component(Scope scope) {
        ManagedComponent component = find(scope.cluster()).component(scope.component());
        return new LiveComponent(kubernetes, scope.cluster(), component, scope.restoring(), scope.byRole());
    }

    public List<LiveComponent> components(ClusterRef cluster) {
        return components(cluster, find(cluster));
    }

    public Cluster observe(ClusterRef ref) {
        return snapshot(ref, find(ref), false, false);
    }

    public Cluster survey(ClusterRef ref, boolean restoring) {
        return survey(ref, find(ref), restoring);
    }

    public Cluster survey(ClusterRef ref, ManagedCluster found, boolean restoring) {
        return snapshot(ref, found, restoring, true);
    }

    private Cluster snapshot(ClusterRef ref, ManagedCluster cluster, boolean restoring, boolean surveyed) {
        List<Component> components = new ArrayList<>();
        List<String> poolers = new ArrayList<>(Poolers.references(cluster));
        for (ManagedComponent component : cluster.components()) {
            LiveComponent live = new LiveComponent(kubernetes, ref, component, restoring, false);
            LiveComponent.Snapshot snapshot = live.snapshot();
            components.add(surveyed ? live.survey(snapshot) : snapshot.component());
            if (!snapshot.component().hasRoles() && Poolers.isPgBouncer(snapshot.state())) {
                poolers.add(component.name());
            }
        }
        return new Cluster(
                ref,
                kubernetes.server(),
                cluster.platform(),
                cluster.availability(),
                components,
                cluster.windows(),
                cluster.restrictions(),
                BackupMethods.exist(cluster),
                poolers,
                cluster.accepted());
    }

    public List<LiveComponent> components(ClusterRef ref, ManagedCluster cluster) {
        return cluster.components().stream()
                .map(component -> new LiveComponent(kubernetes, ref, component, false, false))
                .toList();
    }

    private Refusal notFound(ClusterRef cluster) {
        Set<String> names = new TreeSet<>();
        platforms.forEach(platform -> names.addAll(platform.names(cluster.namespace())));
        return new Refusal(
                "there is no cluster " + cluster.name() + " in namespace " + cluster.namespace() + "; clusters there: "
                        + Names.list(names.stream().limit(MOST_CHOICES).toList()));
    }
}
