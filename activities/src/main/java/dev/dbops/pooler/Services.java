package dev.dbops.pooler;

import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Pods;
import dev.dbops.pooler.PgBouncer.Route;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Matches the hosts in PgBouncer's configuration to the Kubernetes Services of a namespace. */
record Services(String namespace, List<Service> all) {
    static Services at(ComponentState state) {
        var services = state.api().services().inNamespace(state.namespace());
        return new Services(state.namespace(), services.list().getItems());
    }

    /** Returns whether PgBouncer's target host keeps its IP after a switchover. Reads the Service's clusterIP, since under Cilium a socket shows the pod's IP. */
    boolean hasFixedAddress(Route route) {
        String address = named(route.host())
                .map(service -> service.getSpec().getClusterIP())
                .orElse("");
        return route.host().matches("[\\d.]+|.*:.*") || !(address.isEmpty() || address.equals("None"));
    }

    /** Returns whether PgBouncer's target host is a Service in this namespace, or a pod's DNS name under such a Service. */
    boolean includes(Route route) {
        String host = route.host();
        return named(host).isPresent()
                || named(host.substring(host.indexOf('.') + 1)).isPresent();
    }

    boolean isService(Route route) {
        return named(route.host()).isPresent();
    }

    /** Returns the pods selected by the Service that PgBouncer connects to, or an empty list if the host is not a Service with a selector. */
    List<Pod> selected(Route route, List<Pod> pods) {
        Map<String, String> selector = named(route.host())
                .map(service -> service.getSpec().getSelector())
                .orElse(Map.of());
        Predicate<Pod> matches = pod -> selector.entrySet().stream()
                .allMatch(label -> Pods.label(pod, label.getKey()).equals(Optional.of(label.getValue())));
        return selector.isEmpty() ? List.of() : pods.stream().filter(matches).toList();
    }

    private Optional<Service> named(String host) {
        String domain = "(\\." + Pattern.quote(namespace) + "(\\.svc(\\..*)?)?)?";
        return all.stream()
                .filter(service -> host.equals(service.getSpec().getClusterIP())
                        || host.matches("(?i)" + Pattern.quote(Pods.name(service)) + domain))
                .findFirst();
    }
}
