package dev.dbops.recovery;

import dev.dbops.copy.Copy;
import dev.dbops.isolation.CopyJob;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Selectors;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Finds a name that leads to a copy's primary, and to no other member. */
record CopyAddress(Copy copy, CopyStartup.Serving serving) {
    /** Prefers a Service, which follows a switchover. */
    CopyJob.Target forClients() {
        List<Service> services = services();
        return ofService(services).or(() -> ofPod(services)).orElseThrow(this::none);
    }

    /** Prefers the pod's own name, which works as soon as the pod does. */
    CopyJob.Target forJob() {
        List<Service> services = services();
        return ofPod(services).or(() -> ofService(services)).orElseThrow(this::none);
    }

    private Optional<CopyJob.Target> ofPod(List<Service> services) {
        PodSpec pod = serving.primary().getSpec();
        return services.stream()
                .filter(service -> Pods.name(service).equals(pod.getSubdomain()) && isHeadless(service))
                .findFirst()
                .map(service -> new CopyJob.Target(qualified(pod.getHostname() + "." + pod.getSubdomain()), port()));
    }

    private Optional<CopyJob.Target> ofService(List<Service> services) {
        int port = port();
        return services.stream()
                .filter(service -> !isHeadless(service) && leadsToPrimary(service))
                .sorted(Comparator.comparing(
                                (Service service) -> !Pods.name(service).matches(".*-(rw|primary|master|leader)"))
                        .thenComparing(Pods::name))
                .flatMap(service -> service.getSpec().getPorts().stream()
                        .filter(each -> targets(each, port))
                        .map(each -> new CopyJob.Target(qualified(Pods.name(service)), each.getPort())))
                .findFirst();
    }

    /** A Service without a selector has Endpoints that Patroni keeps. */
    private boolean leadsToPrimary(Service service) {
        LabelSelector selector = new LabelSelector(List.of(), service.getSpec().getSelector());
        return service.getSpec().getSelector().isEmpty()
                || serving.state().pods().stream()
                        .allMatch(pod -> Selectors.matches(selector, pod) == pod.equals(serving.primary()));
    }

    private boolean targets(ServicePort service, int port) {
        Integer number = service.getTargetPort().getIntVal();
        return number != null
                ? number == port
                : Pods.allContainers(serving.primary().getSpec()).stream()
                        .flatMap(container -> container.getPorts().stream())
                        .anyMatch(each -> each.getContainerPort() == port
                                && service.getTargetPort().getStrVal().equals(each.getName()));
    }

    private List<Service> services() {
        return Lookup.list(serving.state().api().services(), copy.namespace(), Copy.LABEL + "=" + copy.id());
    }

    private int port() {
        return serving.own().engine().port(serving.state(), serving.primary());
    }

    private String qualified(String host) {
        return host + "." + copy.namespace() + ".svc";
    }

    private static boolean isHeadless(Service service) {
        return "None".equals(service.getSpec().getClusterIP());
    }

    private IllegalStateException none() {
        return new IllegalStateException("no Service leads to " + Pods.name(serving.primary()));
    }
}
