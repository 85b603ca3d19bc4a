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
import dev.dbops.component.ComponentState;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.Selection;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Target;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.Platform;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds a database cluster by name, whether it runs as plain workloads or under an operator such as CloudNativePG or KubeBlocks. */
public final class Clusters {
    private static final String IGNORE = "dbops.dev/ignore";
    private static final int MOST_CHOICES = 20;
    private static final Set<OperationType> ALLOWED_WHILE_FENCED = Set.of(
            OperationType.FAILOVER,
            OperationType.SWITCHOVER,
            OperationType.REBUILD,
            OperationType.BACKUP,
            OperationType.RESTORE,
            OperationType.EXPOSE);
    public static final Comparator<ClusterRef> ORDER =
            Comparator.comparing(ClusterRef::namespace).thenComparing(ClusterRef::name);

    private final Kubernetes kubernetes;
    private final List<Platform> platforms;

    /** The clusters found recently, cached because a search by label makes the API server scan the whole namespace. */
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

    /** Returns a copy that lists each namespace's workloads only once, for looking up many clusters in a row. */
    public Clusters withCache() {
        return new Clusters(
                kubernetes, platforms.stream().map(Platform::withCache).toList());
    }

    /** Returns the cluster's current state. The objects are always read again; only which objects belong to it is cached, briefly and per run. */
    public ManagedCluster find(ClusterRef cluster) {
        return recent(cluster).flatMap(ManagedCluster::readAgain).orElseGet(() -> {
            ManagedCluster found = search(cluster);
            Heartbeat.runId().ifPresent(run -> searches.put(new Search(run, cluster), found));
            return found;
        });
    }

    /** Returns the cluster's Kubernetes objects, for example to attach an Event to. Their content may be up to 20 seconds old. */
    public List<HasMetadata> resources(ClusterRef cluster) {
        return recentlyFound(cluster).resources();
    }

    /** Returns the cluster as it was up to 20 seconds ago, so use the result only for facts that seldom change. */
    public ManagedCluster recentlyFound(ClusterRef cluster) {
        return recent(cluster).orElseGet(() -> find(cluster));
    }

    /** Returns the name of the cluster's operation queue. A cluster that can be addressed by several names still has only one queue. */
    public ClusterRef queueOf(ClusterRef cluster) {
        try {
            return queueOf(cluster, recentlyFound(cluster));
        } catch (Refusal gone) {
            return cluster;
        }
    }

    public ClusterRef queueOf(ClusterRef cluster, ManagedCluster found) {
        return found.resources().stream()
                .limit(1)
                .flatMap(resource -> platforms.stream().flatMap(platform -> platform.queueOf(resource).stream()))
                .findFirst()
                .map(name -> new ClusterRef(cluster.namespace(), name))
                .orElse(cluster);
    }

    private Optional<ManagedCluster> recent(ClusterRef cluster) {
        return Heartbeat.runId().map(run -> searches.getIfPresent(new Search(run, cluster)));
    }

    private ManagedCluster search(ClusterRef cluster) {
        // Look for an operator's cluster first: the workloads that an operator creates may carry the same name, and
        // would match as a plain cluster.
        Platform plain = platforms.get(platforms.size() - 1);
        List<ManagedCluster> operated = platforms.subList(0, platforms.size() - 1).stream()
                .flatMap(platform -> platform.find(cluster).stream())
                .toList();
        if (operated.isEmpty()) {
            return plain.find(cluster).or(() -> plain.findRelabelled(cluster)).orElseThrow(() -> notFound(cluster));
        }
        Predicate<HasMetadata> ignored = resource -> Pods.hasAnnotation(resource, IGNORE, "true");
        List<ManagedCluster> wanted = new ArrayList<>(operated);
        wanted.removeIf(each -> operated.size() > 1 && each.resources().stream().anyMatch(ignored));
        if (wanted.size() != 1) {
            throw new Refusal(cluster + " is the name of a cluster of "
                    + operated.stream().map(ManagedCluster::platform).collect(joining(" and of "))
                    + "; keep the cluster that you mean, and give the other operators' Cluster resources the annotation "
                    + IGNORE + "=true");
        }
        return wanted.get(0);
    }

    /** Lists the matching clusters, sorted. A worker limited to some namespaces queries them one by one, as it may lack cluster-wide RBAC. */
    public List<ClusterRef> select(Selection selection) {
        String namespace = selection.namespace();
        return select(namespace == null ? kubernetes.namespaces() : List.of(namespace), selection.selector());
    }

    /** Lists the clusters that match the label selector. An empty namespace list means all namespaces, and an empty selector matches everything. */
    public List<ClusterRef> select(List<String> namespaces, String selector) {
        return platforms.stream()
                .flatMap(platform -> namespaces.isEmpty()
                        ? platform.select(null, selector).stream()
                        : namespaces.stream().flatMap(each -> platform.select(each, selector).stream()))
                .distinct()
                .sorted(ORDER)
                .toList();
    }

    /** Lists the clusters in the worker's namespaces that may have a backup. */
    public List<ClusterRef> mayHaveBackups() {
        List<String> namespaces = kubernetes.namespaces();
        return platforms.stream()
                .flatMap(platform -> namespaces.isEmpty()
                        ? platform.mayHaveBackups(null).stream()
                        : namespaces.stream().flatMap(each -> platform.mayHaveBackups(each).stream()))
                .distinct()
                .toList();
    }

    public boolean exists(ClusterRef cluster) {
        return platforms.stream()
                .anyMatch(platform -> platform.find(cluster)
                        .or(() -> platform.findRelabelled(cluster))
                        .isPresent());
    }

    /** Returns the namespace and name of the cluster that a StatefulSet or Deployment belongs to. */
    public Optional<ClusterRef> deployedAs(HasMetadata workload) {
        return platforms.stream()
                .flatMap(platform -> platform.deployedAs(workload).stream())
                .findFirst();
    }

    /** Returns the cluster and component that a StatefulSet or Deployment corresponds to, or empty if none. */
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
        List<Cluster.Restriction> restrictions = new ArrayList<>(cluster.restrictions());
        for (ManagedComponent component : cluster.components()) {
            LiveComponent live = new LiveComponent(kubernetes, ref, component, restoring, false);
            LiveComponent.Snapshot snapshot = live.snapshot();
            components.add(surveyed ? live.survey(snapshot) : snapshot.component());
            restrictions.addAll(whileFenced(snapshot.state()));
            if (!snapshot.component().hasRoles() && Poolers.isPgBouncer(snapshot.state())) {
                poolers.add(component.name());
            }
        }
        ManagedCluster whole = wholeRelease(ref, cluster).orElse(cluster);
        return new Cluster(
                ref,
                kubernetes.server(),
                cluster.platform(),
                cluster.availability(),
                components,
                whole.windows(),
                restrictions,
                BackupMethods.exist(cluster),
                poolers,
                cluster.accepted(),
                whole.approvalPoints());
    }

    public List<String> approvalPoints(ClusterRef ref) {
        ManagedCluster cluster = find(ref);
        return wholeRelease(ref, cluster).orElse(cluster).approvalPoints();
    }

    /** Returns the Helm release or Argo CD Application of workloads that were called by their own name, so that this name escapes none of its approvals or windows. */
    private Optional<ManagedCluster> wholeRelease(ClusterRef ref, ManagedCluster part) {
        Optional<String> application = part.resources().stream()
                .filter(each -> ClusterNames.originalInstance(each).equals(Optional.of(ref.name())))
                .findFirst()
                .flatMap(each -> Pods.label(each, ClusterNames.INSTANCE));
        if (application.isPresent()) {
            return platforms.get(platforms.size() - 1).find(new ClusterRef(ref.namespace(), application.get()));
        } else if (part.resources().size() != 1) {
            return Optional.empty();
        }
        HasMetadata workload = part.resources().get(0);
        return Pods.label(workload, ClusterNames.RELEASE)
                .filter(release -> !release.equals(ref.name())
                        && (workload instanceof StatefulSet || workload instanceof Deployment)
                        && ClusterNames.dependsOnOthers(workload))
                .flatMap(release -> platforms.get(platforms.size() - 1).find(new ClusterRef(ref.namespace(), release)))
                .filter(whole -> whole.resources().stream().map(Pods::uid).anyMatch(Pods.uid(workload)::equals));
    }

    public List<LiveComponent> components(ClusterRef ref, ManagedCluster cluster) {
        return cluster.components().stream()
                .map(component -> new LiveComponent(kubernetes, ref, component, false, false))
                .toList();
    }

    /** Returns the operations that would wait for ever on a pod that a failover has fenced. */
    private static List<Cluster.Restriction> whileFenced(ComponentState state) {
        List<String> fenced =
                Pods.names(state.pods().stream().filter(Pods::fenced).toList());
        String reason = "a failover has fenced " + Names.list(fenced) + "; first use dbops failover --rejoin";
        return Stream.of(OperationType.values())
                .filter(type -> !fenced.isEmpty() && !ALLOWED_WHILE_FENCED.contains(type))
                .map(type -> new Cluster.Restriction(state.component(), type.verb(), reason))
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
