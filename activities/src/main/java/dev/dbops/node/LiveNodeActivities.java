package dev.dbops.node;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.drain.NodeActivities;
import dev.dbops.evacuate.MembersOnNode;
import dev.dbops.evacuate.MembersOnNodeActivities;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.Targets;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Placement;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.RbacRules;
import dev.dbops.kubernetes.Writers;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.Rescheduling;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.ManagedComponent.SwitchesOverOnCordon;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Cordons nodes, and finds the databases on them. */
public record LiveNodeActivities(Clusters clusters) implements NodeActivities, MembersOnNodeActivities {
    /** A node annotation with the id of the drain operation that cordoned the node. Only that drain may uncordon the node. */
    private static final String CORDONED_BY = "dbops.dev/cordoned-by";

    private static final int MOST_CHOICES = 20;

    @Override
    public Targets clustersOn(String node) {
        named(allNodes(), node);
        try {
            Patch.dryRun(
                    clusters.api().nodes().withName(node),
                    patch -> patch.at("/spec").put("unschedulable", true));
        } catch (Refusal forbidden) {
            throw new Refusal(forbidden.getMessage() + "; the chart's value " + RbacRules.NODES.chartValue()
                    + " gives the worker the RBAC permission to cordon nodes");
        }
        return new Targets(clusters.kubernetes().server(), new DatabasesOnNode(clusters, node).find());
    }

    @Override
    public Targets primariesToMoveFirst(String node) {
        List<Node> nodes = allNodes();
        List<ClusterRef> found = new ArrayList<>();
        if (!Nodes.unschedulable(named(nodes, node))) {
            found.addAll(new DatabasesOnNode(clusters, node).find());
            found.removeIf(cluster -> !wouldSwitchOver(cluster, node, nodes));
        }
        return new Targets(clusters.kubernetes().server(), found);
    }

    /** Whether the cluster's operator (CloudNativePG) would switch over by itself on a cordon: the primary is here, and a replica's node is uncordoned. */
    private boolean wouldSwitchOver(ClusterRef cluster, String node, List<Node> nodes) {
        Set<String> others = Pods.namesWhere(
                nodes, each -> !Nodes.cordoned(each) && !Pods.name(each).equals(node));
        try {
            for (ManagedComponent component : clusters.find(cluster).components()) {
                if (component instanceof SwitchesOverOnCordon operated) {
                    ComponentState state = component.read(clusters.kubernetes(), cluster);
                    Optional<String> primaryNode = state.pod(operated.primaryPod())
                            .map(pod -> pod.getSpec().getNodeName());
                    Stream<String> podNodes =
                            state.pods().stream().map(pod -> pod.getSpec().getNodeName());
                    if (primaryNode.equals(Optional.of(node)) && podNodes.anyMatch(others::contains)) {
                        return true;
                    }
                }
            }
            return false;
        } catch (Refusal unreadable) {
            // The cluster cannot be read, so go by pod ownership. The drain of that cluster will report the error.
            return new DatabasesOnNode(clusters, node).ownsPod(cluster);
        }
    }

    @Override
    public List<String> unmanagedOn(String node) {
        return new DatabasesOnNode(clusters, node)
                .unmanaged().stream().limit(MOST_CHOICES).toList();
    }

    /** Cordons the node. If another drain already has, removes that drain's annotation, so that cancelling it does not uncordon the node. */
    @Override
    public void cordon(String name, String drain) {
        Patch.merge(clusters.api().nodes().withName(name), (node, patch) -> {
            if (!Nodes.unschedulable(node)) {
                patch.annotate(CORDONED_BY, drain).at("/spec").put("unschedulable", true);
            } else if (!Pods.annotation(node, CORDONED_BY).orElse(drain).equals(drain)) {
                patch.annotate(CORDONED_BY, null);
            }
        });
    }

    @Override
    public boolean release(String name, String drain, boolean uncordon) {
        return Nodes.cordoned(Patch.merge(clusters.api().nodes().withName(name), (node, patch) -> {
            if (Pods.hasAnnotation(node, CORDONED_BY, drain)) {
                patch.annotate(CORDONED_BY, null);
                if (uncordon && Writers.of(node, "spec", "unschedulable").isEmpty()) {
                    patch.at("/spec").putNull("unschedulable");
                }
            }
        }));
    }

    @Override
    public MembersOnNode readOccupancy(ClusterRef cluster, String node) {
        List<Node> nodes = allNodes();
        DatabasesOnNode onNode = new DatabasesOnNode(clusters, node);
        List<MembersOnNode.Entry> found = new ArrayList<>();
        for (ManagedComponent component : clusters.find(cluster).components()) {
            ComponentState state = component.read(clusters.kubernetes(), cluster);
            onNode.podsOf(component, state).forEach(pod -> found.add(describe(component, state, pod, nodes)));
        }
        return new MembersOnNode(node, Nodes.cordoned(named(nodes, node)), found);
    }

    private MembersOnNode.Entry describe(ManagedComponent component, ComponentState state, Pod pod, List<Node> nodes) {
        Pod next = Rescheduling.successor(state, pod);
        Placement placement = Placement.read(clusters.kubernetes(), next, nodes);
        String obstacle;
        if (state.resource() instanceof StatefulSet && state.podSpec().getNodeName() != null) {
            obstacle = "has spec.nodeName set in its template";
        } else if (Placement.toleratesCordon(next)) {
            obstacle = "tolerates a cordon, so it could come straight back";
        } else {
            obstacle = placement.whyUnschedulable().orElse(null);
        }
        String volume = placement.hostPathLeftBehind().orElse(null);
        String caveat = volume == null
                ? null
                : "has the hostPath volume " + volume + ", and starts empty on a node that does not share that path";
        boolean switchesOver = component instanceof SwitchesOverOnCordon;
        return new MembersOnNode.Entry(component.name(), Pods.name(pod), obstacle, caveat, switchesOver);
    }

    private List<Node> allNodes() {
        try {
            return clusters.api().nodes().list().getItems();
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            throw new Refusal("the worker may not list nodes; the chart's value " + RbacRules.NODES.chartValue()
                    + " grants the RBAC permissions for a drain");
        }
    }

    private static Node named(List<Node> nodes, String name) {
        List<String> names = Pods.names(nodes);
        if (!names.contains(name)) {
            throw new Refusal("there is no node " + name + "; nodes: "
                    + Names.list(names.stream().limit(MOST_CHOICES).toList()));
        }
        return nodes.get(names.indexOf(name));
    }
}
