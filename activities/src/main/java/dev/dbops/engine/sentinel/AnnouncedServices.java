package dev.dbops.engine.sentinel;

import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Service;
import java.util.List;
import java.util.Optional;

/** Checks that a Redis scale-out can work when each pod needs its own Service (its replica-announce-ip). A Helm chart creates those; dbops does not. */
record AnnouncedServices(List<Server> servers, List<Service> services) {
    private static final String POD_NAME = "statefulset.kubernetes.io/pod-name";

    /** Returns the reason that the new pods could not join for lack of their own Services, or empty if they can join. */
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
                                    + ", so new pods cannot join; raise the replica count in the chart's values instead, which also creates the Services");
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
