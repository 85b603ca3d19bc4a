package dev.dbops.node;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.drain.NodeActivities;
import dev.dbops.evacuate.Occupancy;
import dev.dbops.evacuate.OccupancyActivities;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.Targets;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Writers;
import dev.dbops.platform.Clusters;
import dev.dbops.spi.ComponentState;
import dev.dbops.spi.ManagedComponent;
import dev.dbops.spi.Rights;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Cordons, and looks at who is on a node. */
public record LiveNodeActivities(Clusters clusters) implements NodeActivities, OccupancyActivities {
    /** On a node: the drain that cordoned it, and that may therefore uncordon it. */
    private static final String CORDONED_BY = "dbops.dev/cordoned-by";

    private static final int MOST_CHOICES = 20;

    @Override
    public Targets clustersOn(String node) {
        named(allNodes(), node);
        try {
            Patch.rehearse(
                    api().nodes().withName(node), patch -> patch.at("/spec").put("unschedulable", true));
        } catch (Refusal forbidden) {
            throw new Refusal(forbidden.getMessage() + "; the chart's value " + Rights.NODES.chartValue()
                    + " lets a worker cordon");
        }
        return new Targets(clusters.kubernetes().server(), new Residents(clusters, node).find());
    }

    /** Another drain's mark is taken off, so that cancelling that one does not uncordon the node under this one. */
    @Override
    public void cordon(String name, String drain) {
        Patch.merge(api().nodes().withName(name), (node, patch) -> {
            if (!Nodes.cordoned(node)) {
                patch.annotate(CORDONED_BY, drain).at("/spec").put("unschedulable", true);
            } else if (Pods.annotation(node, CORDONED_BY)
                    .filter(other -> !other.equals(drain))
                    .isPresent()) {
                patch.annotate(CORDONED_BY, null);
            }
        });
    }

    @Override
    public boolean release(String name, String drain, boolean uncordon) {
        return Nodes.cordoned(Patch.merge(api().nodes().withName(name), (node, patch) -> {
            if (Pods.annotation(node, CORDONED_BY).equals(Optional.of(drain))) {
                patch.annotate(CORDONED_BY, null);
                if (uncordon && Writers.of(node, "spec", "unschedulable").isEmpty()) {
                    patch.at("/spec").putNull("unschedulable");
                }
            }
        }));
    }

    @Override
    public Occupancy readOccupancy(ClusterRef cluster, String node) {
        List<Node> nodes = allNodes();
        Residents residents = new Residents(clusters, node);
        List<Occupancy.Resident> found = new ArrayList<>();
        for (ManagedComponent component : clusters.find(cluster).components()) {
            ComponentState state = component.read();
            residents.podsOf(component, state).forEach(pod -> found.add(resident(component.name(), state, pod, nodes)));
        }
        return new Occupancy(node, Nodes.cordoned(named(nodes, node)), found);
    }

    private Occupancy.Resident resident(String component, ComponentState state, Pod pod, List<Node> nodes) {
        String namespace = pod.getMetadata().getNamespace();
        List<PersistentVolume> volumes = pod.getSpec().getVolumes().stream()
                .flatMap(volume -> Stream.ofNullable(volume.getPersistentVolumeClaim()))
                .flatMap(claim -> Lookup.find(api().persistentVolumeClaims(), namespace, claim.getClaimName()).stream())
                .flatMap(claim -> Stream.ofNullable(claim.getSpec().getVolumeName()))
                .flatMap(name -> Stream.ofNullable(
                        api().persistentVolumes().withName(name).get()))
                .toList();
        boolean minded = pod.getSpec().getAffinity() != null
                || !pod.getSpec().getTopologySpreadConstraints().isEmpty();
        List<Pod> neighbours = !minded
                ? List.of()
                : api().pods().inNamespace(namespace).list().getItems().stream()
                        .filter(other -> !Pods.name(other).equals(Pods.name(pod)))
                        .toList();
        Optional<String> tie =
                state.resource() instanceof StatefulSet && state.podSpec().getNodeName() != null
                        ? Optional.of("has its node's name in its template")
                        : new Placement(
                                        pod,
                                        volumes,
                                        nodes,
                                        neighbours,
                                        node -> Nodes.podsOn(clusters.kubernetes(), Pods.name(node)))
                                .tie();
        Optional<String> caveat = volumes.stream()
                .filter(volume -> volume.getSpec().getHostPath() != null
                        && volume.getSpec().getNodeAffinity() == null)
                .findFirst()
                .map(volume ->
                        "has a host path for a volume, and starts empty on a node that does not share that path");
        return new Occupancy.Resident(component, Pods.name(pod), tie.orElse(null), caveat.orElse(null));
    }

    private List<Node> allNodes() {
        try {
            return api().nodes().list().getItems();
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != 403) {
                throw failure;
            }
            throw new Refusal("the worker may not list nodes; the chart's value " + Rights.NODES.chartValue()
                    + " gives it the rights for a drain");
        }
    }

    private static Node named(List<Node> nodes, String name) {
        return nodes.stream()
                .filter(node -> Pods.name(node).equals(name))
                .findFirst()
                .orElseThrow(() -> new Refusal("there is no node " + name + "; nodes: "
                        + Names.list(nodes.stream()
                                .map(Pods::name)
                                .limit(MOST_CHOICES)
                                .toList())));
    }

    private KubernetesClient api() {
        return clusters.kubernetes().api();
    }
}
