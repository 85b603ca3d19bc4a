package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Versions;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hazard.Disturbance;
import dev.dbops.hazard.Hazards;
import dev.dbops.hold.Holds;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.StepStatus;
import dev.dbops.time.Durations;
import io.temporal.workflow.CancellationScope;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes an operation's steps and undoes them, and remembers what it has seen and done. */
final class Execution {
    private static final Duration LEAST_TIME_TO_UNDO = Duration.ofMinutes(15);

    final OperationRequest request;
    final Arrival arrival;
    final Progress progress;
    final Gate gate;
    final CancellationScope whole = CancellationScope.current();
    final Verification verification = new Verification();
    final DataChecks data = new DataChecks();
    final List<String> lasting = new ArrayList<>();

    /** By component: the release series in the image that it is being given. */
    final Map<String, Versions.Series> imageSeries = new HashMap<>();

    /** The cluster as each plan found it. Only a run that has started over has made more than one. */
    final Deque<Cluster> planned = new ArrayDeque<>();

    /** For the cluster as it was last seen. */
    PoolerActivities.@Nullable Forecast forecast;

    private final Deque<Step> started = new ArrayDeque<>();
    private @Nullable Cluster lastSeen;
    private boolean acted;

    Execution(OperationRequest request) {
        this.request = request;
        this.arrival = Arrival.of(request);
        this.progress = new Progress(request);
        Holds holds = request.options().holds();
        Optional<Events> events = SAFE_BY_DEFAULT.applies() ? Optional.of(new Events(request)) : Optional.empty();
        this.gate = new Gate(
                new Approvals(holds, progress, events), new Timing(holds, progress), new RunningBackups(progress));
    }

    Run planning(Duration time, String summary) {
        return new Run(this, Run.Purpose.PLANNING, new Deadline(time), summary);
    }

    Cluster saw(Cluster cluster) {
        lastSeen = cluster;
        forecast = null;
        progress.saw(cluster);
        return cluster;
    }

    Cluster lastSeen() {
        return requireNonNull(lastSeen);
    }

    /** Whether a step has begun that may have changed something. */
    boolean acted() {
        return acted;
    }

    /** The request's codes, and those that the cluster accepts for every operation. */
    List<String> accepted() {
        return Stream.concat(
                        request.options().accept().stream(),
                        Stream.ofNullable(lastSeen)
                                .flatMap(cluster -> cluster.accepted().stream())
                                .filter(HazardCode::mayStand))
                .distinct()
                .toList();
    }

    void carryOut(Plan plan, Cluster cluster, int firstIndex, Deadline deadline) {
        Run run = new Run(this, Run.Purpose.PLAN, deadline, "look before the next step");
        planned.add(cluster);
        gate.open(plan, cluster, run);
        int index = firstIndex;
        for (Step step : plan.steps()) {
            CancellationScope.throwCanceled();
            if (run.outOfTime()) {
                throw new PermanentFailure(
                        "the timeout of " + Durations.format(request.options().timeout()) + " ran out before '"
                                + step.name() + "'; give a longer --timeout");
            }
            gate.before(step, run);
            verification.requireStanding(run);
            Impact impact = step.impact(cluster);
            if (acted && REFUSES_HARM.applies()) {
                requireSafeToSwitchOver(impact, run);
            }
            data.before(impact, run);
            started.push(step);
            try {
                take(step, index++, run);
            } catch (RuntimeException failure) {
                throw verification.explain(failure, run);
            }
        }
        // The steps are done, so neither a cancellation nor the timeout may leave their result unseen.
        run.uninterrupted(() -> {
            Run last = run.withOvertime(request.options().memberTimeout()).named("check the result");
            verification.confirm(last);
            data.confirm(last);
        });
    }

    /** Hours may lie between the plan and its switchover, in which the primary can gain what no replica has, or a replica load other settings. */
    private void requireSafeToSwitchOver(Impact impact, Run run) {
        List<Disturbance> moves = impact.disturbances().stream()
                .filter(Disturbance.Switchover.class::isInstance)
                .toList();
        if (!moves.isEmpty()) {
            Hazards.of(moves, run.observe()).stream()
                    .filter(hazard -> hazard.is(HazardCode.NOT_REPLICATED) || hazard.is(HazardCode.BLOCKS_WRITES))
                    .map(hazard -> hazard.acceptedIfIn(accepted()))
                    .filter(Hazard::refuses)
                    .findFirst()
                    .ifPresent(hazard -> {
                        throw new PermanentFailure(hazard.explain());
                    });
        }
    }

    void perform(Plan plan, Run run) {
        Hazards.requireAccepted(plan.judged(lastSeen(), run.accepted()).hazards().stream()
                .filter(hazard -> hazard.is(HazardCode.DATA_LOSS))
                .toList());
        int index = progress.append(
                plan.steps(),
                switch (run.purpose()) {
                    case UNDO -> "undo: ";
                    case PLAN -> "";
                    case REPAIR, PLANNING -> "repair: ";
                },
                lastSeen());
        for (Step step : plan.steps()) {
            if (REFUSES_HARM.applies()) {
                data.before(step.impact(lastSeen()), run);
            }
            take(step, index++, run);
        }
    }

    /** Has time of its own, since the operation's may be what ran out. */
    void undo() {
        Deadline deadline = new Deadline(Durations.longer(request.options().timeout(), LEAST_TIME_TO_UNDO));
        while (!started.isEmpty()) {
            Step step = started.pop();
            if (data.loss().isPresent()) {
                keep(step);
                continue;
            }
            try {
                step.undo(new Run(this, Run.Purpose.UNDO, deadline, "undo: " + step.name()));
            } catch (RuntimeException failure) {
                if (data.loss().isPresent()) {
                    keep(step);
                } else {
                    progress.leaveBehind("could not undo '" + step.name() + "': " + Failures.message(failure));
                }
            }
        }
        lasting.forEach(progress::leaveBehind);
    }

    /** Undoing takes members down too, and one of them may have the last copy of what is missing. */
    private void keep(Step step) {
        if (step.impact(planned.getLast()).disturbances().stream()
                .anyMatch(each -> each instanceof Disturbance.SpecChange || each instanceof Disturbance.FileEdit)) {
            progress.leaveBehind("'" + step.name() + "' was not undone, so that no further member is touched");
        }
    }

    /** For a run that has lost its place: others may have undone or built on its steps, so it cannot undo them. */
    void forgetSteps() {
        if (!started.isEmpty()) {
            lasting.add("what the run did before it lost its place in the queue was not undone; see dbops describe");
        }
        started.clear();
        verification.clear();
        progress.dropPlan();
    }

    private void take(Step step, int index, Run run) {
        acted |= !(step instanceof Step.Check);
        String name = progress.start(index);
        try {
            Step.Outcome outcome = step.run(run.named(name));
            progress.finish(index, outcome.state(), outcome.message());
        } catch (RuntimeException failure) {
            progress.finish(index, StepStatus.State.FAILED, Failures.message(failure));
            throw failure;
        }
    }
}
