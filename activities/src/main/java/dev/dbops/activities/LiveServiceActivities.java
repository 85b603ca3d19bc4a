package dev.dbops.activities;

import static java.util.stream.Collectors.joining;

import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Wait;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Scope;
import dev.dbops.component.ComponentState;
import dev.dbops.expose.Exposure;
import dev.dbops.expose.ServiceActivities;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.spi.ServiceStore;
import dev.dbops.undo.Change;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Implements "dbops expose": edits the Services listed in a KubeBlocks Cluster's spec, then waits for the actual Services to match. */
public record LiveServiceActivities(Clusters clusters) implements ServiceActivities {
    private static final int LONGEST_NAME = 63;

    @Override
    public Draft draftServices(Scope scope, List<Exposure> wanted, List<Change.Services.Edit> undone) {
        ServiceStore store = store(scope);
        Map<String, String> present = new TreeMap<>(store.entries());
        for (Change.Services.Edit edit : undone) {
            Stream.of(edit.to(), edit.from())
                    .filter(entry -> entry != null && store.holds(present.get(edit.name()), entry))
                    .findFirst()
                    .ifPresent(entry -> present.put(edit.name(), entry));
        }
        Map<String, String> drafts = new TreeMap<>();
        List<String> external = new ArrayList<>();
        for (Exposure exposure : wanted) {
            String name = store.prefix() + exposure.name();
            if (name.length() > LONGEST_NAME) {
                throw new Refusal("the Service " + name + " would have more than " + LONGEST_NAME
                        + " characters in its name; choose a shorter name");
            } else if (!present.containsKey(exposure.name())
                    && service(scope, name).isPresent()) {
                throw new Refusal("there is a Service " + name + " already, which is not one of the extra Services of "
                        + scope.component() + "; choose another name");
            }
            String entry = store.draft(exposure, present.get(exposure.name()));
            drafts.put(exposure.name(), entry);
            if (!store.expected(entry).getSpec().getType().equals("ClusterIP")) {
                external.add(exposure.name());
            }
        }
        return new Draft(store.prefix(), present, drafts, external);
    }

    @Override
    public void writeServices(Scope scope, List<Change.Services.Edit> edits) {
        store(scope).write(edits);
    }

    @Override
    public List<String> awaitServices(Scope scope, List<Change.Services.Edit> edits, boolean inUse) {
        ServiceStore store = store(scope);
        LiveComponent component = clusters.component(scope);
        List<Watchable<? extends HasMetadata>> watched =
                new ArrayList<>(component.managed().watched());
        watched.add(clusters.api().services().inNamespace(scope.cluster().namespace()));
        return new Wait("the Services of " + scope.component(), scope.limit(), "see the Services' Events", watched)
                .until(() -> check(scope, store, edits, inUse ? Optional.of(component.read()) : Optional.empty()));
    }

    private Finding<List<String>> check(
            Scope scope, ServiceStore store, List<Change.Services.Edit> edits, Optional<ComponentState> members) {
        Optional<Pending> pending = store.pending();
        Map<String, String> entries = store.entries();
        List<String> seen = new ArrayList<>();
        for (Change.Services.Edit edit : edits) {
            String name = store.prefix() + edit.name();
            if (!store.holds(entries.get(edit.name()), edit.to())) {
                throw new PermanentFailure("someone else has meanwhile changed the Cluster's entry for the Service "
                        + name + "; check that entry, then try again");
            }
            Optional<ExposedService> service = service(scope, name).map(ExposedService::new);
            Optional<String> unmet;
            if (edit.to() == null) {
                unmet = service.map(found -> "still exists");
            } else if (service.isEmpty()) {
                unmet = Optional.of("does not exist");
            } else {
                unmet = service.get()
                        .differenceFrom(store.expected(edit.to()))
                        .or(() -> members.flatMap(service.get()::whyUnusable));
            }
            if (unmet.isPresent()) {
                return Finding.notYet(name + " " + unmet.get()
                        + pending.map(why -> ", and " + why).orElse(""));
            }
            seen.add(name + service.map(found -> " is at " + found.address()).orElse(" is gone"));
        }
        return Finding.unless(pending, seen);
    }

    private Optional<Service> service(Scope scope, String name) {
        return Lookup.find(clusters.api().services(), scope.cluster().namespace(), name);
    }

    private ServiceStore store(Scope scope) {
        ManagedCluster cluster = clusters.find(scope.cluster());
        return cluster.component(scope.component())
                .services()
                .orElseThrow(() -> new Refusal("expose is not supported for "
                        + scope.cluster().name() + ", which is run by " + cluster.platform()
                        + "; add a Service to the chart or manifests that deploy the cluster"));
    }

    /** Compares a live Service with what was requested. */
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
            Map<String, String> annotations = service.getMetadata().getAnnotations();
            return includes(annotations, expected.getMetadata().getAnnotations())
                    ? Optional.empty()
                    : Optional.of("lacks one of the requested annotations");
        }

        /** Returns the reason that clients cannot use the Service yet, or empty if they can. A stopped component is not required to have endpoints. */
        Optional<String> whyUnusable(ComponentState component) {
            Map<String, String> selector = service.getSpec().getSelector();
            if (balanced() && loadBalancer().isEmpty()) {
                return Optional.of("has no address from a load balancer");
            }
            boolean selectsOne = component.pods().stream()
                    .anyMatch(
                            pod -> Pods.ready(pod) && includes(pod.getMetadata().getLabels(), selector));
            return component.expected().isEmpty() || selectsOne
                    ? Optional.empty()
                    : Optional.of("selects no Ready member");
        }

        String address() {
            ServiceSpec spec = service.getSpec();
            boolean onNodes = spec.getType().equals("NodePort");
            String host = onNodes ? "each node" : loadBalancer().orElse(spec.getClusterIP());
            Stream<Integer> ports = spec.getPorts().stream().map(port -> onNodes ? port.getNodePort() : port.getPort());
            return host + " (port " + ports.map(String::valueOf).collect(joining(", ")) + ")";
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
}
