package dev.dbops.activities;

import static java.util.stream.Collectors.joining;

import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A Service as it was read. */
record ExposedService(Service service) {
    Optional<String> differenceFrom(Service expected) {
        ServiceSpec spec = service.getSpec();
        List<String> ports = ports(service);
        if (service.isMarkedForDeletion()) {
            return Optional.of("is being deleted");
        } else if (!spec.getType().equals(expected.getSpec().getType())) {
            return Optional.of("is of type " + spec.getType());
        } else if (!ports(expected).isEmpty() && !ports.equals(ports(expected))) {
            return Optional.of("has the ports " + Names.list(ports));
        } else if (!includes(spec.getSelector(), expected.getSpec().getSelector())) {
            return Optional.of("selects " + spec.getSelector());
        }
        return includes(
                        service.getMetadata().getAnnotations(),
                        expected.getMetadata().getAnnotations())
                ? Optional.empty()
                : Optional.of("lacks an annotation");
    }

    /** A stopped component has no member to lead to. */
    Optional<String> whyUnusable(ComponentState component) {
        Map<String, String> selector = service.getSpec().getSelector();
        if (balanced() && loadBalancer().isEmpty()) {
            return Optional.of("has no address from a load balancer");
        }
        return component.expected().isEmpty()
                        || component.pods().stream()
                                .anyMatch(pod -> Pods.ready(pod)
                                        && includes(pod.getMetadata().getLabels(), selector))
                ? Optional.empty()
                : Optional.of("leads to no Ready member");
    }

    String address() {
        boolean onNodes = service.getSpec().getType().equals("NodePort");
        String host =
                onNodes ? "each node" : loadBalancer().orElse(service.getSpec().getClusterIP());
        return host + " (port "
                + service.getSpec().getPorts().stream()
                        .map(port -> String.valueOf(onNodes ? port.getNodePort() : port.getPort()))
                        .collect(joining(", "))
                + ")";
    }

    private boolean balanced() {
        return service.getSpec().getType().equals("LoadBalancer");
    }

    private Optional<String> loadBalancer() {
        return Stream.ofNullable(balanced() ? service.getStatus() : null)
                .flatMap(status -> Stream.ofNullable(status.getLoadBalancer()))
                .flatMap(status -> status.getIngress().stream())
                .flatMap(ingress -> Stream.of(ingress.getHostname(), ingress.getIp()))
                .filter(address -> address != null && !address.isEmpty())
                .findFirst();
    }

    private static List<String> ports(Service service) {
        return service.getSpec().getPorts().stream()
                .map(port -> port.getPort() + ":"
                        + (port.getTargetPort() == null
                                ? port.getPort()
                                : port.getTargetPort().getValue()))
                .sorted()
                .toList();
    }

    private static boolean includes(Map<String, String> all, Map<String, String> some) {
        return all.entrySet().containsAll(some.entrySet());
    }
}
