package dev.dbops.node;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.evacuate.EvacuateRequest;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Holds;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.platform.Clusters;
import dev.dbops.watch.AutoStart;
import dev.dbops.watch.Informers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Moves the primary of each cluster annotated dbops.dev/drain=auto off a node when the node is cordoned, even if the worker was down then. */
public final class CordonWatcher implements AutoCloseable {
    static final String ANNOTATION = "dbops.dev/drain";
    private static final int MOST_ATTEMPTS = 4;

    private final Clusters clusters;
    private final AutoStart start;
    private final Informers informers = new Informers();

    /** The cordon of each node, by the node's name. */
    private final Map<String, Cordon> cordons = new ConcurrentHashMap<>();

    /** {@code attempts} counts the operations started for each cluster whose primary may still be on the node. */
    private record Cordon(String id, Map<ClusterRef, Integer> attempts) {}

    public CordonWatcher(Clusters clusters, AutoStart start) {
        this.clusters = clusters;
        this.start = start;
        String what = "the nodes for " + ANNOTATION + " (" + RbacRules.NODES.chartValue() + ")";
        informers.watch(clusters.api().nodes(), what, this::consider, node -> cordons.remove(Pods.name(node)));
    }

    static boolean optsIn(List<HasMetadata> resources) {
        return resources.stream().anyMatch(resource -> Pods.hasAnnotation(resource, ANNOTATION, "auto"));
    }

    /** Also called at each resync of the informer, which is when a move is tried again. */
    private void consider(Node node) {
        String name = Pods.name(node);
        // A timestamp tells one cordon from the next. The Cluster Autoscaler's is the taint's value, and Karpenter has
        // none.
        String id = Nodes.cordonTaint(node)
                .map(taint ->
                        Pods.uid(node) + " " + (taint.getTimeAdded() != null ? taint.getTimeAdded() : taint.getValue()))
                .orElse(null);
        Cordon known = cordons.get(name);
        if (id == null) {
            cordons.remove(name);
        } else if (known == null || !known.id().equals(id)) {
            informers.attempt("move the primaries off " + name, () -> {
                Cordon cordon = new Cordon(id, new HashMap<>());
                new DatabasesOnNode(clusters, name)
                        .find().stream().filter(this::optsIn).forEach(cluster -> move(cluster, name, cordon));
                cordons.put(name, cordon);
            });
        } else {
            List.copyOf(known.attempts().keySet())
                    .forEach(cluster ->
                            informers.attempt("move the primary of " + cluster, () -> retry(cluster, name, known)));
        }
    }

    private boolean optsIn(ClusterRef cluster) {
        try {
            return optsIn(clusters.resources(cluster));
        } catch (Refusal unreadable) {
            informers.warn("tell whether " + cluster + " has " + ANNOTATION, unreadable);
            return false;
        }
    }

    /** Tries again once a replica elsewhere has caught up. */
    private void retry(ClusterRef cluster, String node, Cordon cordon) {
        int made = cordon.attempts().getOrDefault(cluster, 0);
        if (start.isRunning(idOf(cluster, cordon, made))) {
            return;
        }
        List<Component> ledFromNode = made == MOST_ATTEMPTS || !clusters.exists(cluster) || !optsIn(cluster)
                ? List.of()
                : clusters.observe(cluster).components().stream()
                        .filter(component -> component.members().size() > 1
                                && component.anyMember(member -> member.leads() && node.equals(member.node()))
                                && component
                                        .database()
                                        .limitation(Limitation.NO_HANDOVER)
                                        .isEmpty())
                        .toList();
        if (ledFromNode.isEmpty()) {
            cordon.attempts().remove(cluster);
        } else if (ledFromNode.stream()
                .anyMatch(component -> component
                        .primary()
                        .flatMap(primary -> EvictionRule.candidateAwayFrom(component, primary, Set.of()))
                        .isPresent())) {
            move(cluster, node, cordon);
        }
    }

    /** Starts moving the cluster's primary off the node. Ignores the maintenance window, since whoever cordoned the node will not wait for it. */
    private void move(ClusterRef cluster, String node, Cordon cordon) {
        Options options =
                Options.DEFAULT.withReason(node + " is about to be drained").withHolds(Holds.NONE.withNow(true));
        int attempt = cordon.attempts().getOrDefault(cluster, 0) + 1;
        start.once(
                idOf(cluster, cordon, attempt),
                new EvacuateRequest(Target.of(cluster.namespace(), cluster.name()), options, node, true),
                ANNOTATION);
        cordon.attempts().put(cluster, attempt);
    }

    private static String idOf(ClusterRef cluster, Cordon cordon, int attempt) {
        return AutoStart.id(OperationType.EVACUATE, cluster, cordon.id() + (attempt == 1 ? "" : " " + attempt));
    }

    @Override
    public void close() {
        informers.close();
    }
}
