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

/** Resolves routes against a namespace's Services. */
record Services(String namespace, List<Service> all) {
    static Services at(ComponentState state) {
        var services = state.api().services().inNamespace(state.namespace());
        return new Services(state.namespace(), services.list().getItems());
    }

    /**
     * Whether the host's address stays the same when the primary moves. The socket does not show that, since Cilium connects
     * directly to a pod.
     */
    boolean hasFixedAddress(Route route) {
        String address = named(route.host())
                .map(service -> service.getSpec().getClusterIP())
                .orElse("");
        return route.host().matches("[\\d.]+|.*:.*") || !(address.isEmpty() || address.equals("None"));
    }

    /** Whether its host is one of these Services, or a pod behind one. */
    boolean includes(Route route) {
        String host = route.host();
        return named(host).isPresent()
                || named(host.substring(host.indexOf('.') + 1)).isPresent();
    }

    /** The pods that the route's Service selects. Empty if it is not a Service, or has no selector. */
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
