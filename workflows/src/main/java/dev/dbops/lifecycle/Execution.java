package dev.dbops.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.HazardCode;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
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
import java.util.List;
import java.util.Optional;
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
    final List<String> lasting = new ArrayList<>();

    /** The cluster as each plan found it. Only a run that has started over has made more than one. */
    final Deque<Cluster> planned = new ArrayDeque<>();

    /** For the cluster as it was last seen. */
    PoolerActivities.@Nullable Forecast forecast;

    private final Deque<Step> started = new ArrayDeque<>();
    private @Nullable Cluster lastSeen;

    Execution(OperationRequest request) {
        this.request = request;
        this.arrival = Arrival.of(request);
        this.progress = new Progress(request);
        Holds holds = request.options().holds();
        Optional<Events> events = arrival.safeByDefault() ? Optional.of(new Events(request)) : Optional.empty();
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
            started.push(step);
            try {
                take(step, index++, run);
            } catch (RuntimeException failure) {
                throw verification.explain(failure, run);
            }
        }
        // The steps are done, so neither a cancellation nor the timeout may leave their result unseen.
        run.uninterrupted(() -> verification.confirm(
                run.withOvertime(request.options().memberTimeout()).named("check the result")));
    }

    void perform(Plan plan, Run run) {
        Hazards.requireAccepted(plan.judged(requireNonNull(lastSeen), run.accepted()).hazards().stream()
                .filter(hazard -> hazard.is(HazardCode.DATA_LOSS))
                .toList());
        int index = progress.append(
                plan.steps(),
                switch (run.purpose()) {
                    case UNDO -> "undo: ";
                    case PLAN -> "";
                    case REPAIR, PLANNING -> "repair: ";
                });
        for (Step step : plan.steps()) {
            take(step, index++, run);
        }
    }

    /** Has time of its own, since the operation's may be what ran out. */
    void undo() {
        Deadline deadline = new Deadline(Durations.longer(request.options().timeout(), LEAST_TIME_TO_UNDO));
        while (!started.isEmpty()) {
            Step step = started.pop();
            try {
                step.undo(new Run(this, Run.Purpose.UNDO, deadline, "undo: " + step.name()));
            } catch (RuntimeException failure) {
                progress.leaveBehind("could not undo '" + step.name() + "': " + Failures.message(failure));
            }
        }
        lasting.forEach(progress::leaveBehind);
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
