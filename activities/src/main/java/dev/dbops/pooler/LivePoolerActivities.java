package dev.dbops.pooler;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.attempt.Faults;
import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.clients.PoolerActivities;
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
import dev.dbops.spi.Poolable;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Lifecycle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Works out, for the plan, how an operation will affect PgBouncer's clients. */
public record LivePoolerActivities(Clusters clusters) implements PoolerActivities {
    @Override
    public Forecast forecastPoolers(ClusterRef ref, List<String> moved, List<String> replaced) {
        ManagedCluster cluster = clusters.find(ref);
        List<Label> notes = new ArrayList<>();
        List<Hazard> hazards = new ArrayList<>();
        List<PlannedPause> promises = new ArrayList<>();
        boolean holds = false;
        for (LiveComponent live : clusters.components(ref, cluster)) {
            String name = live.managed().name();
            Poolers poolers = moved.contains(name) && live.engine().poolable().isPresent()
                    ? Poolers.of(live, cluster)
                    : Poolers.NONE;
            if (poolers.turnedOff()) {
                notes.add(Label.of("no pooler is paused, since " + Poolers.ANNOTATION + " is none", "pooler", name));
            } else if (poolers.wanted()) {
                LiveComponent.Snapshot snapshot = live.snapshot();
                Services services = Services.at(snapshot.state());
                PoolerSurvey survey = PoolerSurvey.find(poolers, snapshot, services);
                holds |= !survey.pausable().isEmpty() || survey.problems().isEmpty();
                survey.promise(name).ifPresent(promises::add);
                notes.addAll(describe(name, survey, ClientHold.limit(live)));
                survey.declared().forEach(problem -> hazards.add(notPaused(PauseResult.notHeld(problem.text()))));
                Optional<Primary> primary = Primary.in(snapshot, services);
                if (primary.isPresent() && !survey.pausable().isEmpty()) {
                    Poolable database = live.engine().poolable().orElseThrow();
                    database.poolerCaveat(snapshot.state(), primary.get().pod())
                            .ifPresent(why -> hazards.add(notPaused(why)));
                }
            }
            if (replaced.contains(name)) {
                ofReplacing(live.read()).ifPresent(hazards::add);
            }
        }
        return new Forecast(holds, notes, hazards, promises);
    }

    private static Hazard notPaused(String why) {
        return HazardCode.CLIENTS_NOT_HELD.of(
                why, "fix what prevents pausing PgBouncer, or choose a time when clients can retry failed queries");
    }

    /** Returns the plan's note about pausing PgBouncer. Approvals compare the note's key, so the key omits pod names, which change when a pod is replaced. */
    private static List<Label> describe(String component, PoolerSurvey found, Duration limit) {
        List<PoolerPod> pods = found.pausable();
        if (pods.isEmpty()) {
            String note = "no pooler is paused, since PgBouncer routes only to the replicas";
            return found.problems().isEmpty() ? List.of(Label.of(note, "read-only-pooler", component)) : List.of();
        }
        List<String> named = pods.stream()
                .flatMap(pooler -> pooler.named().stream())
                .distinct()
                .toList();
        List<String> clauses = new ArrayList<>();
        clauses.add("PgBouncer in "
                + Names.list(pods.stream().map(PoolerPod::name).toList())
                + " will pause " + (named.isEmpty() ? "its clients" : "the clients of " + Names.list(named))
                + " while the primary is away, for at most " + Durations.format(limit));
        if (pods.stream().anyMatch(PoolerPod::sessionPooling)) {
            clauses.add("under session pooling, pausing the clients works only if they all disconnect within "
                    + Durations.format(ClientHold.DRAIN_LIMIT) + ", and otherwise they may get errors");
        }
        if (pods.stream().anyMatch(pooler -> pooler.inspection().control() == Inspection.Control.SIGNALS)) {
            clauses.add(
                    "PgBouncer is paused by signal (SIGUSR1), so a pod with no connection to the database is not paused");
        }
        List<String> withMinPoolSize = pods.stream()
                .flatMap(pooler -> pooler.inspection().withMinPoolSize().stream())
                .filter(named::contains)
                .distinct()
                .toList();
        if (!withMinPoolSize.isEmpty()) {
            clauses.add("because min_pool_size is set in PgBouncer's [databases] entry for "
                    + Names.list(withMinPoolSize) + ", a query that arrives just as the pause ends may fail");
        }
        found.problems().stream()
                .filter(problem -> problem.kind() == PauseProblem.Kind.ENDS_SOON)
                .forEach(problem -> clauses.add(problem.text() + ", so dbops first waits for it to go"));
        return List.of(Label.of(String.join("; ", clauses), "pooler", component));
    }

    /** Returns the outage hazard of replacing PgBouncer's own pods, which cannot hand their client connections to another pod. */
    private static Optional<Hazard> ofReplacing(ComponentState state) {
        String container = Poolers.container(state.podSpec());
        String title = state.workload().title();
        return state.running(container).stream()
                .findFirst()
                .map(
                        pod -> HazardCode.OUTAGE.of(
                                "outage: replacing the pods of " + title + " "
                                        + loss(new PgBouncer(state, pod, container)),
                                "name only the other components with --component, or choose a time when clients can reconnect"));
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
                    : "may drop its clients, since another program decides how PgBouncer is stopped (PgBouncer is not PID 1 in its container)";
        }
        Lifecycle hooks = Pods.container(pod.pod(), pod.container()).getLifecycle();
        long grace = requireNonNullElse(pod.pod().getSpec().getTerminationGracePeriodSeconds(), 30L);
        boolean preStop = hooks != null && hooks.getPreStop() != null;
        return "drops the clients that stay connected through a drain of " + grace + "s (terminationGracePeriodSeconds)"
                + (preStop ? "" : "; with no preStop delay, a new connection may be refused as each drain begins");
    }
}
