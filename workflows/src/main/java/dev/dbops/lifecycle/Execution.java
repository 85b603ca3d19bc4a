package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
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
import dev.dbops.operation.OperationType;
import dev.dbops.operation.StepStatus;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.postcondition.DataChecks;
import dev.dbops.postcondition.PostconditionChecks;
import dev.dbops.time.Deadline;
import dev.dbops.time.Durations;
import io.temporal.workflow.CancellationScope;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes an operation's steps and undoes them, and remembers what it has seen and done. */
final class Execution {
    private static final Duration LEAST_TIME_TO_UNDO = Duration.ofMinutes(15);

    final OperationRequest request;
    final RequestCheck requestCheck;
    final Progress progress;
    final Pauses pauses;
    final Planning planning;
    final Admission admission;
    final Events events;
    final CancellationScope whole = CancellationScope.current();
    final PostconditionChecks postconditions = new PostconditionChecks();
    final DataChecks data = new DataChecks();
    final List<String> irreversible = new ArrayList<>();

    /** By component: the release series in the image that it is being given. */
    final Map<String, Versions.Series> imageSeries = new HashMap<>();

    /** The cluster as each plan found it. Only a run that has started over has made more than one. */
    final Deque<Cluster> planned = new ArrayDeque<>();

    private final Deque<Step> started = new ArrayDeque<>();
    private @Nullable Cluster lastSeen;
    private boolean acted;
    private boolean changing;

    /** Whether the run began to repair what a terminated operation left. Repairs are not rolled back. */
    boolean repaired;

    Execution(OperationRequest request, Planning planning) {
        this.request = request;
        this.planning = planning;
        this.requestCheck = RequestCheck.of(request);
        this.progress = new Progress(request);
        this.events = new Events(request);
        Holds holds = request.options().holds();
        this.pauses = new Pauses(
                new Approvals(holds, progress, events), new WindowWait(holds, progress), new RunningBackups(progress));
        this.admission = new Admission(this);
    }

    ExecutionContext planningContext(Duration time, String summary) {
        return new ExecutionContext(this, ExecutionContext.Purpose.PLANNING, new Deadline(time), summary);
    }

    Cluster saw(Cluster cluster) {
        lastSeen = cluster;
        planning.poolers.forget();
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

    boolean mayHaveChangedDatabase() {
        return changing && request.type() != OperationType.BACKUP;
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

    void run(Plan plan, Cluster cluster, int firstIndex, Deadline deadline) {
        ExecutionContext context =
                new ExecutionContext(this, ExecutionContext.Purpose.PLAN, deadline, "look before the next step");
        planned.add(cluster);
        pauses.open(plan, cluster, context);
        int index = firstIndex;
        for (Step step : plan.steps()) {
            CancellationScope.throwCanceled();
            if (context.outOfTime()) {
                throw new PermanentFailure(
                        "the timeout of " + Durations.format(request.options().timeout()) + " ran out before '"
                                + step.name() + "'; give a longer --timeout");
            }
            pauses.before(step, context);
            postconditions.requireStanding(context);
            Impact impact = step.impact(cluster);
            if (acted && REFUSES_HARM.applies()) {
                requireSafeToSwitchOver(impact, context);
            }
            data.before(impact, context);
            started.push(step);
            try {
                take(step, index++, context);
            } catch (RuntimeException failure) {
                throw data.loss().isPresent() ? failure : postconditions.explain(failure, context);
            }
        }
        // The steps are done, so neither a cancellation nor the timeout may leave their result unseen.
        context.uninterrupted(() -> {
            StepContext last =
                    context.withOwnDeadline(request.options().memberTimeout()).named("check the result");
            postconditions.confirm(last);
            data.confirm(last);
        });
    }

    /** Hours may lie between the plan and its switchover, in which the primary can gain what no replica has, or a replica load other settings. */
    private void requireSafeToSwitchOver(Impact impact, ExecutionContext context) {
        List<Disturbance> moves = impact.disturbances().stream()
                .filter(Disturbance.Switchover.class::isInstance)
                .toList();
        if (!moves.isEmpty()) {
            Hazards.of(moves, context.observe()).stream()
                    .filter(hazard -> hazard.is(HazardCode.NOT_REPLICATED) || hazard.is(HazardCode.BLOCKS_WRITES))
                    .map(hazard -> hazard.acceptedIfIn(accepted()))
                    .filter(Hazard::refuses)
                    .findFirst()
                    .ifPresent(hazard -> {
                        throw new PermanentFailure(hazard.explain());
                    });
        }
    }

    void runUnplanned(Plan plan, ExecutionContext context) {
        Hazards.requireAccepted(plan.judged(lastSeen(), context.accepted()).hazards().stream()
                .filter(hazard -> hazard.is(HazardCode.DATA_LOSS))
                .toList());
        int index = progress.append(
                plan.steps(),
                switch (context.purpose()) {
                    case UNDO -> "undo: ";
                    case PLAN -> "";
                    case REPAIR, PLANNING -> "repair: ";
                },
                lastSeen());
        for (Step step : plan.steps()) {
            if (REFUSES_HARM.applies()) {
                data.before(step.impact(lastSeen()), context);
            }
            take(step, index++, context);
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
                step.undo(new ExecutionContext(this, ExecutionContext.Purpose.UNDO, deadline, "undo: " + step.name()));
            } catch (RuntimeException failure) {
                if (data.loss().isPresent()) {
                    keep(step);
                } else {
                    progress.leaveBehind("could not undo '" + step.name() + "': " + Failures.message(failure));
                }
            }
        }
        irreversible.forEach(progress::leaveBehind);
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
            irreversible.add(
                    "what the run did before it lost its place in the queue was not undone; see dbops describe");
        }
        started.clear();
        postconditions.clear();
        progress.dropPlan();
    }

    private void take(Step step, int index, ExecutionContext context) {
        acted |= !(step instanceof Step.Check);
        changing |= !(step instanceof Step.Check || step instanceof Step.Skip);
        String name = progress.start(index);
        try {
            Step.Outcome outcome = step.run(context.named(name));
            progress.finish(index, outcome.state(), outcome.message());
        } catch (RuntimeException failure) {
            progress.finish(index, StepStatus.State.FAILED, Failures.message(failure));
            throw failure;
        }
    }
}
