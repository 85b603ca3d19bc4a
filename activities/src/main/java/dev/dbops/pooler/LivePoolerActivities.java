package dev.dbops.pooler;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Faults;
import dev.dbops.clients.HeldClients;
import dev.dbops.clients.PoolerActivities;
import dev.dbops.clients.PromisedHold;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Pods;
import dev.dbops.plan.Label;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Poolers;
import dev.dbops.spi.ManagedCluster;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Lifecycle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a plan what its steps will do to the poolers' clients. */
public record LivePoolerActivities(Clusters clusters) implements PoolerActivities {
    @Override
    public Forecast forecastPoolers(ClusterRef ref, List<String> moved, List<String> replaced) {
        ManagedCluster cluster = clusters.find(ref);
        List<Label> notes = new ArrayList<>();
        List<Hazard> hazards = new ArrayList<>();
        List<PromisedHold> promises = new ArrayList<>();
        boolean holds = false;
        for (LiveComponent live : clusters.components(ref, cluster)) {
            String name = live.managed().name();
            Poolers poolers = moved.contains(name) && live.engine().poolable().isPresent()
                    ? Poolers.of(live, cluster)
                    : Poolers.NONE;
            if (poolers.turnedOff()) {
                notes.add(Label.of("no pooler is held, since " + Poolers.ANNOTATION + " is none", "pooler", name));
            } else if (poolers.wanted()) {
                LiveComponent.Look look = live.look();
                Services services = Services.at(look.state());
                Gateways gateways = Gateways.find(poolers, look, services);
                holds |= !gateways.holdable().isEmpty() || gateways.obstacles().isEmpty();
                gateways.promise(name).ifPresent(promises::add);
                notes.addAll(describe(name, gateways));
                Stream.concat(
                                gateways.declared().stream().map(obstacle -> HeldClients.notHeld(obstacle.text())),
                                Primary.in(look, services)
                                        .filter(any -> !gateways.holdable().isEmpty())
                                        .flatMap(primary -> live.engine()
                                                .poolable()
                                                .flatMap(
                                                        database -> database.poolerCaveat(look.state(), primary.pod())))
                                        .stream())
                        .forEach(why -> hazards.add(HazardCode.CLIENTS_NOT_HELD.of(
                                why, "mend that, or choose a time when clients can try again")));
            }
            if (replaced.contains(name)) {
                ofReplacing(live.read()).ifPresent(hazards::add);
            }
        }
        return new Forecast(holds, notes, hazards, promises);
    }

    /** One note, whose key is the same whatever pods come and go, so that they void no approval. */
    private static List<Label> describe(String component, Gateways found) {
        List<Gateway> gateways = found.holdable();
        if (gateways.isEmpty()) {
            return found.obstacles().isEmpty()
                    ? List.of(Label.of(
                            "no pooler is held, since PgBouncer leads only to the replicas",
                            "read-only-pooler",
                            component))
                    : List.of();
        }
        List<String> named = gateways.stream()
                .flatMap(gateway -> gateway.named().stream())
                .distinct()
                .toList();
        List<String> clauses = new ArrayList<>();
        clauses.add("PgBouncer in "
                + Names.list(
                        gateways.stream().map(gateway -> gateway.pod().name()).toList())
                + " will hold " + (named.isEmpty() ? "its clients" : "the clients of " + Names.list(named))
                + " while the primary is away, for at most " + Durations.format(ClientHold.LIMIT));
        if (gateways.stream().anyMatch(Gateway::sessionPooling)) {
            clauses.add("under session pooling, that works only if they all disconnect within "
                    + Durations.format(ClientHold.DRAIN_LIMIT) + ", and otherwise they may get errors");
        }
        if (gateways.stream().anyMatch(gateway -> gateway.inspection().way() == Inspection.Way.SIGNALS)) {
            clauses.add("it is paused by signal, so a pod with no connection to the database is left alone");
        }
        List<String> keptFull = gateways.stream()
                .flatMap(gateway -> gateway.inspection().keptFull().stream())
                .filter(named::contains)
                .distinct()
                .toList();
        if (!keptFull.isEmpty()) {
            clauses.add("with the min_pool_size in the entry of " + Names.list(keptFull)
                    + ", a query that arrives just as the hold ends may fail");
        }
        found.obstacles().stream()
                .filter(obstacle -> obstacle.kind() == Obstacle.Kind.ENDS_SOON)
                .forEach(obstacle -> clauses.add(obstacle.text() + ", and is waited out first"));
        return List.of(Label.of(String.join("; ", clauses), "pooler", component));
    }

    /** A pooler cannot pass its clients on to another, so at best it waits for them. */
    private static Optional<Hazard> ofReplacing(ComponentState state) {
        String container = Poolers.container(state.podSpec());
        String title = state.workload().title();
        return state.running(container).stream()
                .findFirst()
                .map(pod -> HazardCode.OUTAGE.of(
                        "outage: replacing the pods of " + title + " " + loss(new PgBouncer(state, pod, container)),
                        "leave it out with --component, or choose a time when clients can connect again"));
    }

    private static String loss(PgBouncer pod) {
        Inspection inspection;
        try {
            inspection = pod.inspect();
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return "may drop its clients (in " + pod.name() + ", " + Faults.describe(fault) + ")";
        }
        if (!inspection.drainsWhenStopped()) {
            return inspection.getsSignals()
                    ? "drops its clients, since PgBouncer " + inspection.version() + " cannot drain (1.23 can)"
                    : "may drop its clients, since another program decides how PgBouncer is stopped";
        }
        Lifecycle hooks = Pods.container(pod.pod(), pod.container()).getLifecycle();
        return "drops the clients that stay connected through a drain of "
                + requireNonNullElse(pod.pod().getSpec().getTerminationGracePeriodSeconds(), 30L)
                + "s (terminationGracePeriodSeconds)"
                + (hooks == null || hooks.getPreStop() == null
                        ? "; with no preStop pause, a new connection may be refused as each drain begins"
                        : "");
    }
}
