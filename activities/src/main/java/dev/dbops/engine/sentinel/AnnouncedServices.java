package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Service;
import java.util.List;
import java.util.Optional;

/** Some charts have each member announce its own Service, and create only as many Services as their values specify. */
record AnnouncedServices(List<Server> servers, List<Service> services) {
    private static final String POD_NAME = "statefulset.kubernetes.io/pod-name";

    /** Why these new pods could not join, if they could not. */
    Optional<Obstacle> obstacle(List<String> newPods) {
        List<String> lacking = newPods.stream()
                .filter(pod -> services.stream().noneMatch(service -> selects(service, pod)))
                .toList();
        for (Server server : servers) {
            for (Service service : services) {
                if (!lacking.isEmpty() && selects(service, server.name()) && isAt(service, server.announced())) {
                    return Obstacle.of(
                            "each member announces its own Service (" + server.name() + " announces "
                                    + Pods.name(service) + "), and there is none for " + Names.list(lacking)
                                    + "; raise the replica count in the chart's values instead, which also creates the Services");
                }
            }
        }
        return Optional.empty();
    }

    private static boolean selects(Service service, String pod) {
        return pod.equals(service.getSpec().getSelector().get(POD_NAME));
    }

    private static boolean isAt(Service service, String host) {
        return host.equals(service.getSpec().getClusterIP())
                || host.equals(service.getSpec().getLoadBalancerIP())
                || (host + ".").startsWith(Pods.name(service) + ".");
    }
}
