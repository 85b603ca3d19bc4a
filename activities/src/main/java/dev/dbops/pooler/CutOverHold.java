package dev.dbops.pooler;

import com.google.common.base.Stopwatch;
import dev.dbops.attempt.Parallel;
import dev.dbops.clients.PauseResult;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Probes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import dev.dbops.platform.Poolers;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Pauses the PgBouncers in front of one cluster while its Services are moved to another. Each pod resumes by itself after {@link #LIMIT}. */
public final class CutOverHold {
    public static final Duration LIMIT = Duration.ofSeconds(30);

    /** How long to allow for kube-proxy to apply a change to a Service's endpoints. */
    private static final Duration SERVICE_DELAY = Duration.ofSeconds(2);

    private static final Duration TIME_TO_REACH = Duration.ofSeconds(4);
    private static final int RESUME_TRIES = 3;

    private final Services services;
    private final PoolerSurvey survey;
    private final PausedPods paused;
    private final Stopwatch held = Stopwatch.createUnstarted();

    /** Finds the PgBouncer pods that connect to the primary. */
    public CutOverHold(Poolers poolers, LiveComponent.Snapshot from) {
        this.services = Services.at(from.state());
        this.survey = poolers.wanted() ? PoolerSurvey.find(poolers, from, services) : PoolerSurvey.NONE;
        this.paused = new PausedPods(from.state().namespace(), LIMIT);
    }

    /** Resumes the pods that an interrupted attempt paused, once they reach the primary that has the clients or a few seconds have passed. */
    public static void releaseAbandoned(Poolers poolers, LiveComponent.Snapshot live, List<ComponentState> pausedFor) {
        Stopwatch waited = Stopwatch.createStarted();
        boolean reached = !poolers.wanted();
        while (!reached && waited.elapsed().compareTo(TIME_TO_REACH) < 0) {
            PoolerSurvey survey = PoolerSurvey.find(poolers, live, Services.at(live.state()));
            reached = survey.problems().isEmpty() && waited.elapsed().compareTo(SERVICE_DELAY) > 0;
        }
        for (ComponentState state : pausedFor) {
            PausedPods paused = new PausedPods(state.namespace(), LIMIT);
            PoolerSurvey.podsOf(poolers, state).forEach(paused::add);
            release(paused);
        }
    }

    public List<String> pods() {
        return survey.pausable().stream().map(PoolerPod::name).toList();
    }

    /** Returns why some clients cannot be held. */
    public List<String> problems() {
        return survey.problems().stream().map(PauseProblem::text).toList();
    }

    public boolean sessionPooling() {
        return survey.pausable().stream().anyMatch(PoolerPod::sessionPooling);
    }

    /** Returns the hosts through which a PgBouncer reaches the primary, and which are none of these Services. */
    public List<String> routesOtherThan(List<String> moved) {
        Services movedOnly = new Services(
                services.namespace(),
                services.all().stream()
                        .filter(service -> moved.contains(Pods.name(service)))
                        .toList());
        return survey.pausable().stream()
                .flatMap(pooler -> pooler.routes().stream())
                .filter(route -> !movedOnly.isService(route))
                .map(PgBouncer.Route::host)
                .distinct()
                .toList();
    }

    /** Pauses every pod that can be paused, and returns why others could not. Those are left running. */
    public List<String> pause() {
        List<PauseProblem> undrained = Parallel.map(survey.pausable(), paused::pause).stream()
                .flatMap(Optional::stream)
                .toList();
        held.start();
        paused.release(paused.pods().stream()
                .filter(pod ->
                        undrained.stream().anyMatch(problem -> problem.pod().equals(pod.name())))
                .toList());
        return undrained.stream().map(PauseProblem::text).toList();
    }

    public boolean holdsAny() {
        return !paused.pods().isEmpty();
    }

    /** Waits until every paused pod's routes lead to this primary. Returns why they do not, if the time runs out first. */
    public Optional<Pending> awaitRoutes(LiveComponent.Snapshot to, Duration limit) {
        Stopwatch waited = Stopwatch.createStarted();
        Services moved = Services.at(to.state());
        Primary primary = Primary.in(to, moved).orElseThrow();
        List<PoolerPod> waiting = survey.pausable().stream()
                .filter(pooler -> paused.has(pooler.pod()))
                .toList();
        while (!waiting.isEmpty()) {
            if (waited.elapsed().compareTo(limit) >= 0) {
                return Pending.of("PgBouncer's connection from "
                        + waiting.get(0).name() + " did not reach " + primary.name() + " in time");
            }
            waiting = Parallel.map(
                            waiting,
                            pooler -> Optional.of(pooler).filter(any -> !reaches(pooler, primary, waited.elapsed())))
                    .stream()
                    .flatMap(Optional::stream)
                    .toList();
        }
        return Optional.empty();
    }

    public void warn(String warning) {
        paused.warn(warning);
    }

    public PauseResult release() {
        release(paused);
        return paused.report();
    }

    private boolean reaches(PoolerPod pooler, Primary primary, Duration sinceMove) {
        Duration quiet = held.elapsed();
        List<Primary.Reached> reached = Probes.attempt(
                () -> primary.reachedFrom(pooler.pod(), pooler.pod().awaitTrace(pooler.routes())), why -> List.of());
        return pooler.followsProbes(reached, primary.services(), quiet)
                && (reached.stream().allMatch(Primary.Reached::seen) || sinceMove.compareTo(SERVICE_DELAY) >= 0);
    }

    private static void release(PausedPods paused) {
        for (int tries = 0; tries < RESUME_TRIES && !paused.pods().isEmpty(); tries++) {
            paused.release(paused.pods());
        }
        paused.giveUp();
    }
}
