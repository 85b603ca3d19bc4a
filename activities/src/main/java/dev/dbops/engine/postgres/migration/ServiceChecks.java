package dev.dbops.engine.postgres.migration;

import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Workload;
import dev.dbops.engine.postgres.PostgresManager;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Selectors;
import dev.dbops.platform.ClusterNames;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Managers;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the Services through which clients reach the source, and how each will select the other cluster. */
final class ServiceChecks {
    private final Side from;
    private final Findings findings;
    private final List<Service> services;

    ServiceChecks(Side from, Findings findings) {
        this.from = from;
        this.findings = findings;
        this.services = from.snapshot()
                .state()
                .api()
                .services()
                .inNamespace(from.ref().namespace())
                .list()
                .getItems();
    }

    /**
     * Returns the Services to move. With no other cluster yet, each has only its route to the source.
     *
     * @param named the Services that the request names
     * @param earlier the Services that an earlier cut-over moved, or null if there was none
     */
    List<ServiceMove> moves(Optional<Side> to, List<String> named, @Nullable List<ServiceMove> earlier) {
        List<ServiceMove> moves = new ArrayList<>(earlier == null ? List.of() : earlier);
        moves.removeIf(move -> service(move.name()).isEmpty());
        named.stream()
                .filter(name -> service(name).isEmpty())
                .forEach(name -> findings.mend(
                        "there is no Service " + name,
                        "choose from "
                                + Names.list(Pods.names(services.stream()
                                        .filter(service -> port(service).isPresent())
                                        .toList()))));
        List<String> staying = new ArrayList<>();
        for (Service service : services) {
            String name = Pods.name(service);
            Optional<String> obstacle = obstacle(service);
            if (moves.stream().anyMatch(move -> move.name().equals(name))) {
                continue;
            }
            if (named.contains(name) && obstacle.isPresent()) {
                findings.mend("the Service " + name + " cannot be moved: " + obstacle.get(), ownService());
            } else if (obstacle.isEmpty() && (named.contains(name) || (named.isEmpty() && earlier == null))) {
                moves.add(move(service, to));
            } else if (port(service).isPresent()) {
                staying.add(name + obstacle.map(why -> " (" + why + ")").orElse(""));
            }
        }
        if (moves.stream().noneMatch(ServiceMove::toPrimary)) {
            findings.mend(
                    "no Service that can be moved selects only the primary of " + from.name()
                            + (staying.isEmpty() ? "" : "; there is " + Names.list(staying)),
                    ownService());
        } else if (!staying.isEmpty()) {
            findings.note(
                    "staying-services",
                    "not moved, so its clients will meet a fenced server: Service " + Names.list(staying));
        }
        to.ifPresent(other -> moves.forEach(move -> ofDeployer(move, other)));
        return moves;
    }

    private Optional<String> obstacle(Service service) {
        Optional<String> owner = Managers.owner(service);
        if (service.getSpec().getSelector().isEmpty()) {
            return Optional.of("it has no selector");
        } else if (port(service).isEmpty()) {
            return Optional.of("it does not lead to PostgreSQL on " + from.name());
        } else if (owner.isPresent()) {
            return Optional.of(owner.get() + " would put it back");
        }
        boolean governs = from.components().stream()
                .anyMatch(each -> Pods.name(service).equals(each.state().service()));
        return governs
                        && from.pods().size() > 1
                        && "None".equals(service.getSpec().getClusterIP())
                ? Optional.of("it gives the members their DNS names")
                : Optional.empty();
    }

    private ServiceMove move(Service service, Optional<Side> to) {
        ServicePort port = port(service).orElseThrow();
        List<Pod> selected = selectedBy(service.getSpec().getSelector(), from.pods());
        boolean primary = selected.contains(from.primary().pod());
        Map<String, ServiceMove.Route> routes = new TreeMap<>();
        String target = ServiceMove.targetOf(port);
        routes.put(from.name(), new ServiceMove.Route(service.getSpec().getSelector(), target));
        to.ifPresent(other -> {
            Map<String, String> selector = !primary
                    ? replicasOf(other)
                    : selected.size() == 1 ? primaryOf(other) : membersOf(other, other.snapshot());
            routes.put(
                    other.name(),
                    new ServiceMove.Route(
                            selector,
                            leadsTo(target, other)
                                    ? target
                                    : String.valueOf(other.state().port())));
            requireApart(service, selector, other);
        });
        return new ServiceMove(Pods.name(service), port.getPort(), primary && selected.size() == 1, routes);
    }

    private void requireApart(Service service, Map<String, String> selector, Side to) {
        if (!selectedBy(service.getSpec().getSelector(), to.pods()).isEmpty()
                || !selectedBy(selector, from.pods()).isEmpty()
                || selectedBy(selector, to.pods()).isEmpty()) {
            findings.mend(
                    "the labels of the pods do not tell " + from.name() + " from " + to.name() + " for the Service "
                            + Pods.name(service),
                    "give each cluster's pods labels of their own");
        }
    }

    private void ofDeployer(ServiceMove move, Side to) {
        Service service = service(move.name()).orElseThrow();
        String change = move.describe(to.name());
        Optional<String> tool = Managers.deployer(service);
        if (tool.isPresent() && !tool.get().equals(Workload.Deployer.HELM)) {
            findings.mendOrAccept(
                    HazardCode.REVERTED_BY_OWNER,
                    tool.get() + " manages the Service " + move.name()
                            + ", and a sync would send the clients to a fenced server",
                    "suspend syncing until git has " + change + " for it");
        }
        findings.note("carry-into-git " + move.name(), carryIntoGit(move, to.name()));
    }

    static String carryIntoGit(ServiceMove move, String cluster) {
        return "carry into git: the Service " + move.name() + " gets " + move.describe(cluster)
                + "; a deploy that puts the old ones back sends its clients to a fenced server";
    }

    private String ownService() {
        return "create a Service of your own with the selector " + Sql.json(primaryOf(from)) + " and the port "
                + from.state().port() + ", and point the clients and poolers at it";
    }

    private static Map<String, String> primaryOf(Side side) {
        Map<String, String> selector = membersOf(side, side.snapshot());
        Optional<String> label = side.manager()
                .map(PostgresManager::roleLabel)
                .or(() -> Optional.of("statefulset.kubernetes.io/pod-name")
                        .filter(any -> side.snapshot().state().pods().size() > 1));
        label.ifPresent(
                key -> selector.put(key, Pods.label(side.primary().pod(), key).orElse("primary")));
        return selector;
    }

    /** Where no label tells the replicas apart, or there are none, their readers go to the primary. */
    private static Map<String, String> replicasOf(Side side) {
        if (side.manager().isEmpty() || side.pods().size() == 1) {
            return side.components().size() > 1
                    ? membersOf(side, side.components().get(1))
                    : primaryOf(side);
        }
        Map<String, String> selector = membersOf(side, side.snapshot());
        selector.put(side.manager().get().roleLabel(), "replica");
        return selector;
    }

    private static Map<String, String> membersOf(Side side, LiveComponent.Snapshot component) {
        return new TreeMap<>(side.manager()
                .flatMap(PostgresManager::memberLabels)
                .orElseGet(() ->
                        ClusterNames.selector(component.state().resource()).getMatchLabels()));
    }

    /** Returns the Service's port that leads to the source's PostgreSQL, if it has one. */
    private Optional<ServicePort> port(Service service) {
        return service.getSpec().getPorts().stream()
                .filter(port -> leadsTo(ServiceMove.targetOf(port), from)
                        && !selectedBy(service.getSpec().getSelector(), from.pods())
                                .isEmpty())
                .findFirst();
    }

    private static boolean leadsTo(String targetPort, Side side) {
        int port = side.state().port();
        return targetPort.equals(String.valueOf(port))
                || Pods.container(side.primary().pod(), side.primary().container()).getPorts().stream()
                        .anyMatch(named -> targetPort.equals(named.getName()) && named.getContainerPort() == port);
    }

    private static List<Pod> selectedBy(Map<String, String> selector, List<Pod> pods) {
        return pods.stream()
                .filter(pod -> !selector.isEmpty() && Selectors.matches(new LabelSelector(List.of(), selector), pod))
                .toList();
    }

    private Optional<Service> service(String name) {
        return services.stream()
                .filter(service -> Pods.name(service).equals(name))
                .findFirst();
    }
}
