package dev.dbops.node;

import com.google.common.base.Ascii;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.evacuate.EvacuateRequest;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Holds;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.platform.Clusters;
import dev.dbops.watch.AutoStart;
import dev.dbops.watch.Informers;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Moves the primary of each cluster annotated dbops.dev/drain=auto off a node when the node is cordoned, even if the worker was down then. */
public final class CordonWatcher implements AutoCloseable {
    private static final String ANNOTATION = "dbops.dev/drain";
    private static final int LONGEST_NAME = 40;

    private final Clusters clusters;
    private final AutoStart start;
    private final Informers informers = new Informers();

    /** For each node name, the id of the last cordon that was handled, so that each cordon triggers only once. */
    private final Map<String, String> handled = new ConcurrentHashMap<>();

    public CordonWatcher(Clusters clusters, AutoStart start) {
        this.clusters = clusters;
        this.start = start;
        String what = "the nodes for " + ANNOTATION + " (" + RbacRules.NODES.chartValue() + ")";
        informers.watch(clusters.api().nodes(), what, this::consider, node -> handled.remove(Pods.name(node)));
    }

    private void consider(Node node) {
        String name = Pods.name(node);
        String cordon = cordonOf(node);
        if (cordon == null || cordon.equals(handled.get(name))) {
            return;
        }
        informers.attempt("move the primaries off " + name, () -> {
            for (ClusterRef cluster : new DatabasesOnNode(clusters, name).find()) {
                if (optsIn(cluster)) {
                    move(cluster, name, cordon);
                }
            }
            handled.put(name, cordon);
        });
    }
    /** Returns an id for the node's current cordon, or null if none. The unschedulable taint's timestamp tells one cordon from the next. */
    private static @Nullable String cordonOf(Node node) {
        for (Taint taint : Nodes.cordoned(node) ? node.getSpec().getTaints() : List.<Taint>of()) {
            if (taint.getKey().equals(Nodes.CORDON_TAINT)) {
                return Pods.uid(node) + " " + taint.getTimeAdded();
            }
        }
        return null;
    }

    private boolean optsIn(ClusterRef cluster) {
        try {
            return clusters.resources(cluster).stream()
                    .anyMatch(resource -> Pods.hasAnnotation(resource, ANNOTATION, "auto"));
        } catch (Refusal unreadable) {
            informers.warn("tell whether " + cluster + " has " + ANNOTATION, unreadable);
            return false;
        }
    }

    /** Starts moving the cluster's primary off the node. Ignores the maintenance window, since whoever cordoned the node will not wait for it. */
    private void move(ClusterRef cluster, String node, String cordon) {
        Options options = Options.DEFAULT.withReason(node + " was cordoned").withHolds(Holds.NONE.withNow(true));
        String hash = Digests.sha256(cluster + " " + cordon).substring(0, 12);
        String id = "evacuate-" + Ascii.truncate(cluster.name(), LONGEST_NAME, "") + "-" + hash;
        Target target = Target.of(cluster.namespace(), cluster.name());
        start.once(id, new EvacuateRequest(target, options, node, true), ANNOTATION);
    }

    @Override
    public void close() {
        informers.close();
    }
}
