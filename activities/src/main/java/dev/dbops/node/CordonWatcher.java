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
import dev.dbops.watch.Complaints;
import dev.dbops.watch.Handler;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Once for each cordon, moves the primaries that ask for it off the node. A watch begins with a list, so a cordon during an outage is seen too. */
public final class CordonWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CordonWatcher.class);
    private static final String ANNOTATION = "dbops.dev/drain";
    private static final int LONGEST_NAME = 40;

    /** From memory, with no request. It is how a start that failed is tried again. */
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(15);

    private final Clusters clusters;
    private final AutoStart start;
    private final Complaints complaints = new Complaints();
    private final SharedIndexInformer<Node> informer;

    /** By node, the cordon that has been seen to. */
    private final Map<String, String> handled = new ConcurrentHashMap<>();

    public CordonWatcher(Clusters clusters, AutoStart start) {
        this.clusters = clusters;
        this.start = start;
        informer = clusters.kubernetes()
                .api()
                .nodes()
                .runnableInformer(LOOK_AGAIN.toMillis())
                .addEventHandler(new Handler<Node>(this::consider, node -> handled.remove(Pods.name(node))))
                .exceptionHandler((started, failure) -> {
                    complaints.about(
                            "watch the nodes for " + ANNOTATION + " (" + RbacRules.NODES.chartValue() + ")", failure);
                    return true;
                });
        var unused = informer.start().thenRun(() -> LOG.info("Watching the nodes"));
    }

    private void consider(Node node) {
        String name = Pods.name(node);
        String subject = "move the primaries off " + name;
        cordonOf(node).filter(cordon -> !cordon.equals(handled.get(name))).ifPresent(cordon -> {
            try {
                new Residents(clusters, name)
                        .find().stream().filter(this::asks).forEach(cluster -> move(cluster, name, cordon));
                handled.put(name, cordon);
                complaints.forget(subject);
            } catch (RuntimeException failure) {
                complaints.about(subject, failure);
            }
        });
    }

    /** Kubernetes taints a cordoned node within moments, and dates the taint, which tells one cordon from the next. */
    private static Optional<String> cordonOf(Node node) {
        return Stream.of(node)
                .filter(Nodes::cordoned)
                .flatMap(cordoned -> cordoned.getSpec().getTaints().stream())
                .filter(taint -> taint.getKey().equals(Nodes.CORDON_TAINT))
                .map(taint -> node.getMetadata().getUid() + " " + taint.getTimeAdded())
                .findFirst();
    }

    private boolean asks(ClusterRef cluster) {
        try {
            return clusters.resources(cluster).stream()
                    .anyMatch(resource -> Pods.annotation(resource, ANNOTATION).equals(Optional.of("auto")));
        } catch (Refusal unreadable) {
            complaints.about("tell whether " + cluster + " has " + ANNOTATION, unreadable);
            return false;
        }
    }

    /** Whoever cordoned the node will not wait for the cluster's window. */
    private void move(ClusterRef cluster, String node, String cordon) {
        Options options = Options.DEFAULT.withReason(node + " was cordoned").withHolds(Holds.NONE.withNow(true));
        start.once(
                "evacuate-" + Ascii.truncate(cluster.name(), LONGEST_NAME, "") + "-"
                        + Digests.sha256(cluster + " " + cordon).substring(0, 12),
                new EvacuateRequest(Target.of(cluster.namespace(), cluster.name()), options, node, true),
                ANNOTATION);
    }

    @Override
    public void close() {
        informer.stop();
    }
}
