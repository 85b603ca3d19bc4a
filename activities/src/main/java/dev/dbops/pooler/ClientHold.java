package dev.dbops.pooler;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Parallel;
import dev.dbops.clients.HeldClients;
import dev.dbops.clients.PromisedHold;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Scope;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Poolers;
import dev.dbops.spi.Poolable;
import dev.dbops.steps.Handover;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One activity's hold on a component's poolers: {@link #prepare}, {@link #begin} or {@link #tryToBegin}, and then {@link #end} or
 * {@link #abandon}. Each pod ends its own pause after {@link #LIMIT}, so an attempt that dies need do nothing.
 */
public final class ClientHold {
    /** Well within the two minutes for which PgBouncer lets a client wait by default. */
    static final Duration LIMIT = Duration.ofSeconds(30);

    static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);

    /** Lets the clients that one try has held up catch up before the next. */
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(5);

    /** Longer than kube-proxy takes to follow a Service. */
    private static final Duration SERVICE_DELAY = Duration.ofSeconds(2);

    /** Beyond a pod's default grace period, so one that is shutting down and ignores RESUME is waited out. */
    private static final Duration TIME_TO_RESUME = Duration.ofSeconds(45);

    private final Clusters clusters;
    private final Scope scope;
    private final LiveComponent live;
    private final @Nullable PromisedHold promise;
    private final PausedPods paused;

    /** For how long clients had been held when each pod's Service first selected the new primary. */
    private final Map<String, Duration> selectedAt = new ConcurrentHashMap<>();

    private Poolers poolers;
    private Services services;
    private Gateways gateways = Gateways.NONE;
    private long began;

    public ClientHold(Clusters clusters, Scope scope, LiveComponent live, @Nullable PromisedHold promise) {
        this.clusters = clusters;
        this.scope = scope;
        this.live = live;
        this.promise = scope.restoring() ? null : promise;
        this.paused = new PausedPods(scope.cluster().namespace());
        this.poolers = readPoolers();
        this.services = new Services(scope.cluster().namespace(), List.of());
    }

    /** Whether there is a pooler at all. If not, no method takes any time. */
    public boolean wanted() {
        return poolers.wanted();
    }

    /** Does all that need not keep clients waiting. */
    public void prepare(LiveComponent.Look look) {
        if (wanted()) {
            find(look);
            if (!gateways.holdable().isEmpty()) {
                live.engine()
                        .poolable()
                        .orElse(Poolable.PLAIN)
                        .checkpoint(
                                look.state(),
                                Primary.in(look, services).orElseThrow().pod());
            }
        }
    }

    /** As {@link #tryToBegin}, as often as a handover would try. */
    public void begin() {
        try {
            for (int tries = 1; wanted(); tries++) {
                Optional<String> obstacle = tryToBegin(tries == Handover.ATTEMPTS);
                if (obstacle.isEmpty()) {
                    return;
                }
                awaitNextTry(obstacle.get());
                find(live.look());
            }
        } catch (RuntimeException failure) {
            // The caller's wait would take this for something seen, and go on without the hold.
            throw Faults.isTransient(failure)
                    ? new PermanentFailure("clients could not be held: " + Faults.describe(failure))
                    : failure;
        }
    }

    /**
     * Returns nothing once the primary may go: every pod has drained, but for those that can be done without. Otherwise it holds none,
     * and returns why another try is needed.
     *
     * @param last whether to decide now, between failing and going on
     */
    public Optional<String> tryToBegin(boolean last) {
        List<String> before = names(poolers);
        poolers = readPoolers();
        if (!names(poolers).equals(before)) { // a checkpoint can take minutes
            find(live.look());
        }
        Optional<String> obstacle = judge(obstacles(), last);
        if (obstacle.isPresent() || gateways.holdable().isEmpty()) {
            return obstacle;
        }
        Heartbeat.beat("waiting for PgBouncer's transactions to end");
        List<Obstacle> undrained = Parallel.map(gateways.holdable(), paused::pause).stream()
                .flatMap(Optional::stream)
                .toList();
        began = System.nanoTime();
        obstacle = judge(undrained, last);
        if (obstacle.isPresent()) {
            releaseAll();
        } else {
            paused.release(paused.pods().stream()
                    .filter(pod ->
                            undrained.stream().anyMatch(each -> each.pod().equals(pod.name())))
                    .toList());
        }
        return obstacle;
    }

    /** Waits a little, and then until no pod of the pooler is about to end. */
    public void awaitNextTry(String obstacle) {
        waitUpTo(
                scope.limit(),
                waited -> waited.compareTo(BETWEEN_TRIES) < 0
                        ? Optional.of(obstacle + "; trying again")
                        : podsOf(readPoolers()).stream()
                                .flatMap(pod -> pod.termination().stream())
                                .filter(each -> each.kind() == Obstacle.Kind.ENDS_SOON)
                                .map(Obstacle::text)
                                .findFirst());
    }

    /** Releases each pod once a wanted member leads and that pod's own route reaches it. */
    public HeldClients end(Predicate<Member> wanted) {
        if (!paused.pods().isEmpty()) {
            waitUpTo(LIMIT.minus(heldFor()), waited -> releaseThoseThatReach(wanted));
        }
        return abandon();
    }

    /** Lets all clients go on at once. */
    public HeldClients abandon() {
        if (began == 0 && Heartbeat.isRetry() && wanted()) { // an earlier attempt may have left clients waiting
            podsOf(poolers).forEach(paused::add);
        }
        releaseAll();
        return paused.report();
    }

    /** The same, unless the attempt itself has been cut short: the primary may then be on the move. */
    public RuntimeException abandonAfter(RuntimeException failure) {
        if (Faults.isTransient(failure) || Faults.permanent(failure)) {
            try {
                releaseAll();
            } catch (PermanentFailure hanging) {
                return new PermanentFailure(
                        Failures.cause(Faults.describe(failure)) + ". Also, " + hanging.getMessage());
            }
        }
        return failure;
    }

    private Poolers readPoolers() {
        return live.engine().poolable().isPresent()
                ? Poolers.of(live, clusters.recentlyFound(scope.cluster()))
                : Poolers.NONE;
    }

    private List<PgBouncer> podsOf(Poolers these) {
        return these.pods().isEmpty() ? List.of() : Gateways.podsOf(these, live.read());
    }

    private void find(LiveComponent.Look look) {
        poolers = readPoolers();
        services = Services.at(look.state());
        gateways = Gateways.find(poolers, look, services);
    }

    /** Changes when a pod comes, goes or begins to terminate. */
    private List<String> names(Poolers these) {
        return podsOf(these).stream()
                .map(pod -> pod.name() + " " + pod.termination().isPresent())
                .toList();
    }

    private List<Obstacle> obstacles() {
        List<Obstacle> obstacles = new ArrayList<>(gateways.obstacles());
        if (promise != null) {
            podsOf(poolers).stream()
                    .map(PgBouncer::name)
                    .filter(name -> promise.pods().contains(name) && !gateways.accountsFor(name))
                    .forEach(name -> obstacles.add(new Obstacle(
                            Obstacle.Kind.NO_ROUTE, name, "no route of " + name + " leads to the primary any more")));
            if (obstacles.isEmpty() && gateways.holdable().isEmpty()) {
                obstacles.add(new Obstacle(Obstacle.Kind.NO_ROUTE, "", "PgBouncer now leads only to the replicas"));
            }
        }
        return obstacles;
    }

    /** Fails, or returns the reason to try again, or warns of what will be done without. */
    private Optional<String> judge(List<Obstacle> obstacles, boolean last) {
        for (Obstacle obstacle : obstacles) {
            boolean binding = scope.poolerHoldRequired() || obstacle.breaks(promise);
            if (!last && (binding || obstacle.kind() == Obstacle.Kind.ENDS_SOON)) {
                return Optional.of("clients cannot be held: " + obstacle.text());
            } else if (scope.poolerHoldRequired()) {
                throw new PermanentFailure("clients cannot be held: " + obstacle.text()
                        + "; the primary was left as it is" + Failures.NEXT
                        + "try again, or leave out --require-pooler-hold");
            } else if (binding && !scope.accepts(HazardCode.CLIENTS_NOT_HELD)) {
                throw new PermanentFailure("clients-not-held: the plan promised to hold PgBouncer's clients, but "
                        + obstacle.text() + "; the primary was left as it is" + Failures.NEXT
                        + "try again when that has passed, or go ahead with --accept clients-not-held");
            }
        }
        obstacles.forEach(obstacle -> paused.warn(HeldClients.notHeld(obstacle.text())));
        return Optional.empty();
    }

    private Optional<String> releaseThoseThatReach(Predicate<Member> wanted) {
        LiveComponent.Look look = live.look();
        Optional<Primary> primary = Primary.in(look, services)
                .filter(any -> look.component().primary().filter(wanted).isPresent());
        if (primary.isEmpty()) {
            return Optional.of("clients are held until there is a primary for them");
        }
        return Parallel.map(
                        gateways.holdable().stream()
                                .filter(gateway -> paused.has(gateway.pod()))
                                .toList(),
                        gateway -> releaseIfReaches(gateway, primary.get()))
                .stream()
                .flatMap(Optional::stream)
                .findFirst()
                .or(paused::outstanding);
    }

    private Optional<String> releaseIfReaches(Gateway gateway, Primary primary) {
        PgBouncer pod = gateway.pod();
        try {
            Duration quiet = heldFor();
            List<Primary.Arrival> arrivals = primary.reachedFrom(pod, gateway.routes());
            if (gateway.leadsThere(arrivals, services, quiet)
                    && (arrivals.stream().allMatch(Primary.Arrival::seen) || selectedForLong(pod))) {
                paused.release(pod);
                return Optional.empty();
            }
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            paused.forgetIfStopped(pod);
        }
        return Optional.of("the route of " + pod.name() + " does not yet reach " + primary.name())
                .filter(any -> paused.has(pod));
    }

    private boolean selectedForLong(PgBouncer pod) {
        Duration first = selectedAt.computeIfAbsent(pod.name(), name -> heldFor());
        return heldFor().minus(first).compareTo(SERVICE_DELAY) >= 0;
    }

    private void releaseAll() {
        if (paused.pods().isEmpty()) {
            return;
        }
        waitUpTo(TIME_TO_RESUME, waited -> {
            paused.release(paused.pods());
            return paused.outstanding();
        });
        paused.giveUp().ifPresent(hanging -> {
            throw new PermanentFailure(hanging);
        });
    }

    private Duration heldFor() {
        return Duration.ofNanos(System.nanoTime() - began);
    }

    /** Returns when nothing is awaited any more, or when the time is up. */
    private void waitUpTo(Duration time, Function<Duration, Optional<String>> awaited) {
        long start = System.nanoTime();
        Duration never =
                Heartbeat.spentInAll().plus(Durations.longer(time, LIMIT).multipliedBy(10));
        live.waitFor("the poolers", never).until(() -> {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            return waited.compareTo(time) >= 0
                    ? Finding.found(true)
                    : Finding.unless(awaited.apply(waited).map(Pending::new), true);
        });
    }
}
