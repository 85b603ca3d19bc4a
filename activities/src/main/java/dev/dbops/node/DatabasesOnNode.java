package dev.dbops.node;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.ClusterNames;
import dev.dbops.platform.Clusters;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ManagedComponent;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds the databases that have members on a node. */
record DatabasesOnNode(Clusters clusters, String node) {
    private static final String CLUSTER = "Cluster";

    /** Returns the clusters with a member on the node. Starts from the node's pods, since a namespace may have a thousand clusters on other nodes. */
    List<ClusterRef> find() {
        Clusters finder = clusters.withCache();
        Map<String, Pod> onePerOwner = new HashMap<>();
        for (Pod pod : Nodes.podsOn(clusters.kubernetes(), node)) {
            String namespace = Pods.namespace(pod);
            Pods.controller(pod).ifPresent(owner -> onePerOwner.putIfAbsent(namespace + "/" + owner.getUid(), pod));
        }
        Set<ClusterRef> candidates = new TreeSet<>(Clusters.ORDER);
        onePerOwner.values().forEach(pod -> clusterOf(finder, pod).ifPresent(candidates::add));
        Map<ClusterRef, ClusterRef> byQueue = new TreeMap<>(Clusters.ORDER);
        for (ClusterRef cluster : candidates) {
            if (mayBeHere(finder, cluster)) {
                byQueue.putIfAbsent(finder.queueOf(cluster), cluster);
            }
        }
        return byQueue.values().stream().sorted(Clusters.ORDER).toList();
    }

    /** Returns the node's pods that have a PVC but belong to no workload that dbops knows, such as the pods of an unsupported operator. */
    List<String> unmanaged() {
        return Nodes.podsOn(clusters.kubernetes(), node).stream()
                .filter(pod -> !Pods.terminating(pod) && hasPvc(pod.getSpec()) && !Storage.declaredStateless(pod))
                .filter(pod -> !isManaged(pod))
                .map(pod -> Pods.namespace(pod) + "/" + Pods.name(pod))
                .sorted()
                .toList();
    }

    private boolean isManaged(Pod pod) {
        OwnerReference owner = Pods.controller(pod).orElse(null);
        return owner != null
                && (owner.getApiVersion().matches("(apps|batch)/v1")
                        || clusterOf(clusters, pod).filter(clusters::exists).isPresent());
    }

    /** Whether a pod on the node is owned directly by an operator's Cluster resource with this name, as CloudNativePG's pods are. */
    boolean ownsPod(ClusterRef cluster) {
        return Nodes.podsOn(clusters.kubernetes(), node).stream()
                .filter(pod -> Pods.namespace(pod).equals(cluster.namespace()))
                .flatMap(pod -> Pods.controller(pod).stream())
                .anyMatch(owner ->
                        owner.getKind().equals(CLUSTER) && owner.getName().equals(cluster.name()));
    }

    /** Returns the component's pods on the node. Returns none for a stateless component or a Sentinel Deployment, which kubectl drain can move. */
    List<Pod> podsOf(ManagedComponent component, ComponentState state) {
        Engine engine = component.engine();
        boolean stateless = !engine.holdsState(state)
                || (engine.topology() == Topology.LEADERLESS && state.expected().isEmpty() && !hasPvc(state.podSpec()));
        return state.pods().stream()
                .filter(pod -> !stateless && node.equals(pod.getSpec().getNodeName()))
                .toList();
    }

    /** Whether the cluster has a member on the node. Also true if the cluster cannot be read, so that the drain reports that error. */
    private boolean mayBeHere(Clusters finder, ClusterRef cluster) {
        try {
            return finder.exists(cluster)
                    && finder.find(cluster).components().stream()
                            .anyMatch(component -> !podsOf(component, component.read(clusters.kubernetes(), cluster))
                                    .isEmpty());
        } catch (Refusal unreadable) {
            return true;
        }
    }

    /** Returns the cluster that a pod belongs to, going by its owner: a workload, an operator's Cluster, or else the pod's instance label. */
    Optional<ClusterRef> clusterOf(Clusters finder, Pod pod) {
        OwnerReference owner = Pods.controller(pod).orElseThrow();
        String namespace = Pods.namespace(pod);
        var apps = clusters.api().apps();
        if (owner.getApiVersion().matches("(batch/)?v1") || owner.getKind().equals("DaemonSet")) {
            return Optional.empty();
        } else if (owner.getKind().equals(CLUSTER)) {
            return Optional.of(new ClusterRef(namespace, owner.getName()));
        } else if (!owner.getApiVersion().equals("apps/v1")) {
            return Optional.of(new ClusterRef(
                    namespace, Pods.label(pod, ClusterNames.INSTANCE).orElse(owner.getName())));
        }
        Optional<? extends HasMetadata> workload = owner.getKind().equals("StatefulSet")
                ? Lookup.find(apps.statefulSets(), namespace, owner.getName())
                : Lookup.find(apps.deployments(), namespace, owner.getName().replaceFirst("-[^-]*$", ""));
        return workload.flatMap(finder::deployedAs);
    }

    private static boolean hasPvc(PodSpec pod) {
        return !Pods.pvcNames(pod).isEmpty();
    }
}
