package dev.dbops.pooler;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Names;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Poolers;
import dev.dbops.spi.Site;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How clients reach one component's primary through its poolers.
 *
 * @param holdable the pods that lead there and can be held
 * @param obstacles why others, or all, cannot be
 */
record Gateways(List<Gateway> holdable, List<String> obstacles) {
    static final Gateways NONE = new Gateways(List.of(), List.of());

    /** One trial can go unseen though it arrived. A route that is missed would not be held. */
    private static final int TRIALS = 3;

    /** Asks each pod, and tries each of its routes. A pod that cannot be asked is an obstacle, never a failure. */
    static Gateways find(Poolers poolers, LiveComponent.Look look) {
        List<PgBouncer> pods = podsOf(poolers, look.site());
        List<String> obstacles = new ArrayList<>(poolers.obstacles());
        Optional<Primary> primary = Primary.in(look);
        if (primary.isEmpty()) {
            return new Gateways(List.of(), List.of(look.component().name() + " has no primary just now"));
        }
        List<Gateway> asked = new ArrayList<>();
        for (Gateways one : Parallel.map(pods, pod -> ask(pod, primary.get()))) {
            asked.addAll(one.holdable);
            obstacles.addAll(one.obstacles);
        }
        Set<Route> ours =
                asked.stream().flatMap(gateway -> gateway.routes().stream()).collect(Collectors.toSet());
        List<Gateway> holdable = new ArrayList<>();
        for (Gateway gateway : asked) {
            String name = gateway.pod().name();
            gateway.missed(ours)
                    .ifPresent(route -> obstacles.add("no connection from " + name + " to " + route
                            + " was seen to arrive at " + primary.get().name()));
            if (!gateway.traces().isEmpty()) {
                gateway.obstacle().ifPresentOrElse(why -> obstacles.add(name + " " + why), () -> holdable.add(gateway));
            }
        }
        if (holdable.isEmpty() && obstacles.isEmpty()) {
            obstacles.add(
                    pods.isEmpty()
                            ? "no pod of the pooler is running"
                            : "no connection from "
                                    + Names.list(
                                            pods.stream().map(PgBouncer::name).toList())
                                    + " was seen to arrive at " + primary.get().name()
                                    + " (its databases are elsewhere, or a proxy is in between)");
        }
        return new Gateways(holdable, obstacles);
    }

    static List<PgBouncer> podsOf(Poolers poolers, Site site) {
        return poolers.pods().stream()
                .map(pod -> new PgBouncer(site, pod, Poolers.container(pod.getSpec())))
                .filter(each -> Pods.running(each.pod(), each.container()))
                .toList();
    }

    private static Gateways ask(PgBouncer pod, Primary primary) {
        try {
            Inspection inspection = pod.inspect();
            List<Route> unseen = new ArrayList<>(inspection.routes());
            List<PgBouncer.Trace> seen = new ArrayList<>();
            for (int trial = 0; trial < TRIALS && !unseen.isEmpty(); trial++) {
                seen.addAll(primary.reachedBy(pod.trace(unseen)));
                seen.forEach(trace -> unseen.remove(trace.route()));
            }
            return new Gateways(List.of(new Gateway(pod, inspection, seen)), List.of());
        } catch (RuntimeException fault) {
            Faults.rethrowUnlessAnswer(fault);
            return new Gateways(List.of(), List.of("in " + pod.name() + ", " + Faults.describe(fault)));
        }
    }
}
