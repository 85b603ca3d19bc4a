package dev.dbops.pooler;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Parallel;
import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Topology;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Poolers;
import dev.dbops.pooler.PauseProblem.Kind;
import dev.dbops.spi.Poolable;
import dev.dbops.steps.Handover;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Pod;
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
 * Pauses a component's PgBouncers during one activity: {@link #prepare}, then {@link #begin} or {@link #tryToBegin}, then {@link
 * #end} or {@link #abandon}. Each pod resumes by itself after {@link #limit}, so a crashed attempt needs no cleanup.
 */
public final class ClientHold {
    /** The longest that clients are paused. Well below PgBouncer's default query_wait_timeout of two minutes. */
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /** The same for the restart of a primary with fixed roles, whose new pod must also start and become Ready. */
    public static final Duration RESTART_LIMIT = Duration.ofSeconds(90);

    static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);

    /** The delay between two attempts to pause PgBouncer, which lets the queued queries finish. */
    private static final Duration BETWEEN_TRIES = Duration.ofSeconds(5);

    /** How long to allow for kube-proxy to apply a change to a Service's endpoints. */
    private static final Duration SERVICE_DELAY = Duration.ofSeconds(2);

    /** How long to wait for PgBouncer to resume. Longer than a pod's default grace period, so that a terminating pod is gone by then. */
    private static final Duration TIME_TO_RESUME = Duration.ofSeconds(45);

    private final Clusters clusters;
    private final Scope scope;
    private final LiveComponent live;
    private final @Nullable PlannedPause promise;
    private final PausedPods paused;

    /** For each PgBouncer pod, the time into the pause at which its target Service first selected the new primary. Used to wait for kube-proxy. */
    private final Map<String, Duration> selectedAt = new ConcurrentHashMap<>();

    private Poolers poolers;
    private Services services;
    private PoolerSurvey survey = PoolerSurvey.NONE;
    private long began;

    public ClientHold(Clusters clusters, Scope scope, LiveComponent live, @Nullable PlannedPause promise) {
        this.clusters = clusters;
        this.scope = scope;
        this.live = live;
        this.promise = scope.restoring() ? null : promise;
        this.paused = new PausedPods(scope.cluster().namespace(), limit(live));
        this.poolers = readPoolers();
        this.services = new Services(scope.cluster().namespace(), List.of());
    }

    /** Returns the longest that clients are paused. */
    static Duration limit(LiveComponent live) {
        return live.engine().topology() == Topology.FIXED_ROLES ? RESTART_LIMIT : LIMIT;
    }

    /** Returns whether the component has a PgBouncer to pause. If not, the other methods do nothing. */
    public boolean wanted() {
        return poolers.wanted();
    }

    /** Does the slow work before any client is paused: finds the PgBouncer pods that connect to the primary, and runs a CHECKPOINT. */
    public void prepare(LiveComponent.Snapshot snapshot) {
        findPoolers(snapshot);
        if (!survey.pausable().isEmpty()) {
            Pod primary = Primary.in(snapshot, services).orElseThrow().pod();
            live.engine().poolable().orElse(Poolable.PLAIN).checkpoint(snapshot.state(), primary);
        }
    }

    /** Like {@link #prepare}, for a caller that runs the CHECKPOINT itself. */
    public void findPoolers(LiveComponent.Snapshot snapshot) {
        if (wanted()) {
            find(snapshot);
        }
    }

    /** Pauses PgBouncer, retrying up to {@link Handover#ATTEMPTS} times if its pods cannot be paused. */
    public void begin() {
        try {
            for (int tries = 1; wanted(); tries++) {
                Optional<String> problem = tryToBegin(tries == Handover.ATTEMPTS);
                if (problem.isEmpty()) {
                    return;
                }
                awaitNextTry(problem.get());
                find(live.snapshot());
            }
        } catch (RuntimeException failure) {
            // Rethrow as permanent: callers ignore transient errors, and would go on with PgBouncer not paused.
            throw Faults.isTransient(failure)
                    ? new PermanentFailure("PgBouncer could not be paused: " + Faults.describe(failure))
                    : failure;
        }
    }

    /**
     * Pauses the PgBouncer pods, and returns empty once their transactions have ended. Otherwise resumes them, and returns the reason to retry.
     *
     * @param last whether this is the last attempt, which must either fail or continue with some clients not paused
     */
    public Optional<String> tryToBegin(boolean last) {
        List<String> before = names(poolers);
        poolers = readPoolers();
        if (!names(poolers).equals(before)) { // pods can change during the slow CHECKPOINT
            find(live.snapshot());
        }
        Optional<String> problem = decide(problems(), last);
        if (problem.isPresent() || survey.pausable().isEmpty()) {
            return problem;
        }
        Heartbeat.beat("waiting for PgBouncer's transactions to end");
        List<PauseProblem> undrained = Parallel.map(survey.pausable(), paused::pause).stream()
                .flatMap(Optional::stream)
                .toList();
        began = System.nanoTime();
        problem = decide(undrained, last);
        if (problem.isPresent()) {
            releaseAll();
        } else {
            List<String> names = undrained.stream().map(PauseProblem::pod).toList();
            paused.release(paused.pods().stream()
                    .filter(pod -> names.contains(pod.name()))
                    .toList());
        }
        return problem;
    }

    /** Waits before the next attempt to pause PgBouncer: a few seconds, and then until any terminating PgBouncer pod has gone. */
    public void awaitNextTry(String problem) {
        waitUpTo(
                scope.limit(),
                waited -> waited.compareTo(BETWEEN_TRIES) < 0
                        ? Pending.of(problem + "; trying again")
                        : podsOf(readPoolers()).stream()
                                .flatMap(pod -> pod.termination().stream())
                                .filter(each -> each.kind() == Kind.ENDS_SOON)
                                .map(each -> new Pending(each.text()))
                                .findFirst());
    }

    /** Resumes each PgBouncer pod once the primary is a member that matches {@code wanted}, and that pod's connections reach it. */
    public PauseResult end(Predicate<Member> wanted) {
        if (!paused.pods().isEmpty()) {
            waitUpTo(limit(live).minus(pausedFor()), waited -> releaseThoseThatReach(wanted));
        }
        return abandon();
    }

    /** Resumes all PgBouncer pods now, without waiting for a primary. */
    public PauseResult abandon() {
        if (began == 0
                && Heartbeat.isRetry()
                && wanted()) { // a previous attempt of this activity may have paused PgBouncer
            podsOf(poolers).forEach(paused::add);
        }
        releaseAll();
        return paused.report();
    }

    /**
     * Resumes PgBouncer after a failure, and returns the exception to throw. After a cancellation or timeout, leaves PgBouncer paused, since the switchover
     * may still be running.
     */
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
        return these.pods().isEmpty() ? List.of() : PoolerSurvey.podsOf(these, live.read());
    }

    private void find(LiveComponent.Snapshot snapshot) {
        poolers = readPoolers();
        services = Services.at(snapshot.state());
        survey = PoolerSurvey.find(poolers, snapshot, services);
    }

    /** Returns each PgBouncer pod's name and whether it is terminating, so that two calls can be compared to detect a change. */
    private List<String> names(Poolers these) {
        return podsOf(these).stream()
                .map(pod -> pod.name() + " " + pod.termination().isPresent())
                .toList();
    }

    private List<PauseProblem> problems() {
        List<PauseProblem> problems = new ArrayList<>(survey.problems());
        if (promise != null) {
            for (PgBouncer pod : podsOf(poolers)) {
                if (promise.pods().contains(pod.name()) && !survey.accountsFor(pod.name())) {
                    pod.problem(Kind.NO_ROUTE, " no longer routes to the primary")
                            .ifPresent(problems::add);
                }
            }
            if (problems.isEmpty() && survey.pausable().isEmpty()) {
                problems.add(new PauseProblem(Kind.NO_ROUTE, "", "PgBouncer now routes only to the replicas"));
            }
        }
        return problems;
    }

    /** Handles PgBouncer pods that cannot be paused: throws, returns a reason to retry, or records warnings and returns empty to continue. */
    private Optional<String> decide(List<PauseProblem> problems, boolean last) {
        for (PauseProblem problem : problems) {
            boolean binding = scope.poolerHoldRequired() || problem.breaks(promise);
            if (!last && (binding || problem.kind() == Kind.ENDS_SOON)) {
                return Optional.of("PgBouncer cannot be paused: " + problem.text());
            } else if (scope.poolerHoldRequired()) {
                throw new PermanentFailure("PgBouncer cannot be paused: " + problem.text()
                        + "; the primary was left as it is" + Failures.NEXT
                        + "try again, or leave out --require-pooler-hold");
            } else if (binding && !scope.accepts(HazardCode.CLIENTS_NOT_HELD)) {
                throw new PermanentFailure("clients-not-held: the plan promised to pause PgBouncer, but "
                        + problem.text() + "; the primary was left as it is" + Failures.NEXT
                        + "try again later, or go ahead with --accept clients-not-held");
            }
        }
        problems.forEach(problem -> paused.warn(PauseResult.notHeld(problem.text())));
        return Optional.empty();
    }

    private Optional<Pending> releaseThoseThatReach(Predicate<Member> wanted) {
        LiveComponent.Snapshot snapshot = live.snapshot();
        Optional<Primary> primary = Primary.in(snapshot, services)
                .filter(any -> snapshot.component().primary().filter(wanted).isPresent());
        if (primary.isEmpty()) {
            return Pending.of("PgBouncer's clients are paused until there is a primary");
        }
        List<PoolerPod> waiting = survey.pausable().stream()
                .filter(pooler -> paused.has(pooler.pod()))
                .toList();
        List<Optional<Pending>> results = Parallel.map(waiting, pooler -> releaseIfReaches(pooler, primary.get()));
        return results.stream().flatMap(Optional::stream).findFirst().or(paused::outstanding);
    }

    private Optional<Pending> releaseIfReaches(PoolerPod pooler, Primary primary) {
        PgBouncer pod = pooler.pod();
        try {
            Duration quiet = pausedFor();
            List<Primary.Reached> reached = primary.reachedFrom(pod, pod.awaitTrace(pooler.routes()));
            if (pooler.followsProbes(reached, services, quiet)
                    && (reached.stream().allMatch(Primary.Reached::seen) || selectedForLong(pod))) {
                paused.release(pod);
                return Optional.empty();
            }
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            paused.forgetIfStopped(pod);
        }
        String why = "PgBouncer's connection from " + pod.name() + " does not yet reach " + primary.name();
        return paused.has(pod) ? Pending.of(why) : Optional.empty();
    }

    private boolean selectedForLong(PgBouncer pod) {
        Duration first = selectedAt.computeIfAbsent(pod.name(), name -> pausedFor());
        return pausedFor().minus(first).compareTo(SERVICE_DELAY) >= 0;
    }

    private void releaseAll() {
        if (paused.pods().isEmpty()) {
            return;
        }
        waitUpTo(TIME_TO_RESUME, waited -> {
            paused.release(paused.pods());
            return paused.outstanding();
        });
        paused.giveUp();
    }

    private Duration pausedFor() {
        return Duration.ofNanos(System.nanoTime() - began);
    }

    /** Polls {@code awaited} until it returns empty or the time is up. Running out of time is not an error. */
    private void waitUpTo(Duration time, Function<Duration, Optional<Pending>> awaited) {
        long start = System.nanoTime();
        Duration never =
                Heartbeat.spentInAll().plus(Durations.longer(time, LIMIT).multipliedBy(10));
        live.waitFor("the poolers", never).until(() -> {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            return waited.compareTo(time) >= 0 ? Finding.found(true) : Finding.unless(awaited.apply(waited), true);
        });
    }
}
