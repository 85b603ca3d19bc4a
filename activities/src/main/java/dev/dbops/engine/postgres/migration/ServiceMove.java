package dev.dbops.engine.postgres.migration;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A Service that follows the clients from one cluster to the other.
 *
 * @param port the Service's port for PostgreSQL
 * @param toPrimary whether it selects only the primary
 * @param routes by cluster, how the Service selects its pods
 */
record ServiceMove(String name, int port, boolean toPrimary, Map<String, Route> routes) {
    /** {@code targetPort} is a number or a port's name. */
    record Route(Map<String, String> selector, String targetPort) {}

    /** Points the Service at the cluster, unless it has been deleted. Its fields stay their owner's, so that Helm meets no conflict. */
    void pointAt(KubernetesClient api, ClusterRef cluster) {
        Route route = requireNonNull(routes.get(cluster.name()));
        Optional<Service> present = Lookup.find(api.services(), cluster.namespace(), name);
        if (present.isEmpty() || pointsAt(present.get(), cluster.name())) {
            return;
        }
        Patch.borrowing(
                api.services().inNamespace(cluster.namespace()).withName(name),
                PatchType.JSON_MERGE,
                (service, patch) -> {
                    ObjectNode selector = patch.at("/spec/selector");
                    service.getSpec().getSelector().keySet().forEach(selector::putNull);
                    route.selector().forEach(selector::put);
                    List<ServicePort> ports = service.getSpec().getPorts();
                    for (ServicePort each : ports) {
                        if (each.getPort() == port && !targetOf(each).equals(route.targetPort())) {
                            each.setTargetPort(
                                    route.targetPort().matches("\\d+")
                                            ? new IntOrString(Integer.valueOf(route.targetPort()))
                                            : new IntOrString(route.targetPort()));
                            patch.at("/spec").set("ports", Payloads.json().valueToTree(ports));
                        }
                    }
                },
                service -> false);
    }

    String describe(String cluster) {
        Route route = requireNonNull(routes.get(cluster));
        return "the selector " + Sql.json(new TreeMap<>(route.selector())) + " and the targetPort "
                + route.targetPort();
    }

    boolean pointsAt(Service service, String cluster) {
        Route route = requireNonNull(routes.get(cluster));
        return service.getSpec().getSelector().equals(route.selector())
                && service.getSpec().getPorts().stream()
                        .filter(each -> each.getPort() == port)
                        .allMatch(each -> targetOf(each).equals(route.targetPort()));
    }

    static String targetOf(ServicePort port) {
        return String.valueOf(
                port.getTargetPort() == null
                        ? port.getPort()
                        : port.getTargetPort().getValue());
    }
}
