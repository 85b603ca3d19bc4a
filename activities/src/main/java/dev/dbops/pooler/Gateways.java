package dev.dbops.pooler;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.clients.PromisedHold;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Poolers;
import dev.dbops.pooler.Obstacle.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How clients reach one component's primary through its poolers. With neither a pod nor an obstacle, they lead only to its replicas.
 *
 * @param holdable the pods that lead there and can be held
 * @param obstacles why others, or all, cannot be
 */
record Gateways(List<Gateway> holdable, List<Obstacle> obstacles) {
    static final Gateways NONE = new Gateways(List.of(), List.of());

    /** One trial can go unseen though it arrived. A route that is missed would not be held. */
    private static final int TRIALS = 3;

    /** Asks each pod, and tries each of its routes. A pod that cannot be asked is an obstacle, never a failure. */
    static Gateways find(Poolers poolers, LiveComponent.Look look, Services services) {
        Optional<Primary> found = Primary.in(look, services);
        if (found.isEmpty()) {
            return blockedBy(new Obstacle(Kind.NO_PRIMARY, "", look.component().name() + " has no primary just now"));
        }
        Primary primary = found.get();
        List<Obstacle> obstacles = new ArrayList<>();
        poolers.obstacles().forEach(why -> obstacles.add(new Obstacle(Kind.ANNOTATION, "", why)));
        List<Gateway> asked = new ArrayList<>();
        for (Gateways one : Parallel.map(podsOf(poolers, look.state()), pod -> ask(pod, primary))) {
            asked.addAll(one.holdable);
            obstacles.addAll(one.obstacles);
        }
        Set<Route> ours =
                asked.stream().flatMap(gateway -> gateway.routes().stream()).collect(Collectors.toSet());
        List<Gateway> holdable = new ArrayList<>();
        for (Gateway gateway : asked) {
            String name = gateway.pod().name();
            gateway.missed(ours)
                    .ifPresent(route -> obstacles.add(new Obstacle(
                            Kind.NO_ROUTE,
                            name,
                            "no connection from " + name + " to " + route + " was seen to arrive at "
                                    + primary.name())));
            if (!gateway.traces().isEmpty()) {
                gateway.pod()
                        .termination()
                        .or(gateway::obstacle)
                        .ifPresentOrElse(obstacles::add, () -> holdable.add(gateway));
            }
        }
        if (holdable.isEmpty() && obstacles.isEmpty()) {
            whyNone(asked, primary).ifPresent(obstacles::add);
        }
        return new Gateways(holdable, obstacles);
    }

    /** Includes those that are terminating, which may still have clients. */
    static List<PgBouncer> podsOf(Poolers poolers, ComponentState state) {
        return poolers.pods().stream()
                .map(pod -> new PgBouncer(state, pod, Poolers.container(pod.getSpec())))
                .filter(PgBouncer::runs)
                .toList();
    }

    /** What a plan can promise, having declared the obstacles that are not waited out. */
    Optional<PromisedHold> promise(String component) {
        if (holdable.isEmpty()) {
            return Optional.empty();
        }
        List<String> certain = holdable.stream()
                .filter(gateway -> !gateway.sessionPooling())
                .map(gateway -> gateway.pod().name())
                .filter(name ->
                        obstacles.stream().noneMatch(obstacle -> obstacle.pod().equals(name)))
                .toList();
        List<String> excused = Stream.concat(
                        declared().stream().map(Obstacle::kind),
                        holdable.stream().filter(Gateway::sessionPooling).map(any -> Kind.OPEN_SESSION))
                .map(Kind::name)
                .distinct()
                .toList();
        return Optional.of(new PromisedHold(component, certain, excused));
    }

    /** The obstacles that a plan warns of. It waits a terminating pod out, if another will take its clients. */
    List<Obstacle> declared() {
        return obstacles.stream()
                .filter(obstacle -> obstacle.kind() != Kind.ENDS_SOON || holdable.isEmpty())
                .toList();
    }

    /** Whether it has this pod, as one that can be held or one that cannot. */
    boolean accountsFor(String pod) {
        return Stream.concat(
                        holdable.stream().map(gateway -> gateway.pod().name()),
                        obstacles.stream().map(Obstacle::pod))
                .anyMatch(pod::equals);
    }

    private static Optional<Obstacle> whyNone(List<Gateway> asked, Primary primary) {
        if (asked.isEmpty()) {
            return Optional.of(new Obstacle(Kind.NO_POD, "", "no pod of the pooler is running"));
        }
        List<String> astray = asked.stream()
                .filter(gateway -> gateway.inspection().routes().isEmpty()
                        || !gateway.inspection().routes().stream().allMatch(primary::isBypassedBy))
                .map(gateway -> gateway.pod().name())
                .toList();
        return astray.isEmpty()
                ? Optional.empty()
                : Optional.of(new Obstacle(
                        Kind.NO_ROUTE,
                        "",
                        "no connection from " + Names.list(astray) + " was seen to arrive at " + primary.name()
                                + " (its databases are elsewhere, or a proxy is in between)"));
    }

    private static Gateways ask(PgBouncer pod, Primary primary) {
        try {
            Inspection inspection = pod.inspect();
            List<Route> unseen = new ArrayList<>(inspection.routes());
            unseen.removeIf(primary::isBypassedBy);
            List<PgBouncer.Trace> seen = new ArrayList<>();
            for (int trial = 0; trial < TRIALS && !unseen.isEmpty(); trial++) {
                primary.reachedFrom(pod, unseen).forEach(arrival -> seen.add(arrival.trace()));
                seen.forEach(trace -> unseen.remove(trace.route()));
            }
            return new Gateways(List.of(new Gateway(pod, inspection, seen)), List.of());
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return blockedBy(pod.termination().orElseGet(() -> pod.silence(fault)));
        }
    }

    private static Gateways blockedBy(Obstacle obstacle) {
        return new Gateways(List.of(), List.of(obstacle));
    }
}
