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
import dev.dbops.lifecycle.ExecutionContext.Purpose;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the steps of one operation, rolls them back after a failure, and holds the operation's state meanwhile. */
final class Execution {
    private static final Duration MIN_ROLLBACK_TIME = Duration.ofMinutes(15);

    final OperationRequest request;

    final Progress progress;
    final Pauses pauses;
    final Planning planning;
    final Admission admission;
    final Events events;
    final CancellationScope rootScope = CancellationScope.current();
    final PostconditionChecks postconditions = new PostconditionChecks();
    final DataChecks data = new DataChecks();
    final List<String> irreversible = new ArrayList<>();

    /** The major.minor database version found in each component's new container image, by component name. */
    final Map<String, Versions.Series> imageSeries = new HashMap<>();

    /** The cluster state from which each plan was made. An operation has several plans only if it had to queue and plan again. */
    final Deque<Cluster> planned = new ArrayDeque<>();

    private final Deque<Step> started = new ArrayDeque<>();
    private @Nullable Cluster lastSeen;
    private boolean changing;

    /** Whether the operation has started a step that may have changed the cluster. */
    boolean acted;

    /** Whether this operation began to repair what an earlier, terminated operation left half done. Repairs are not rolled back. */
    boolean repaired;

    Execution(OperationRequest request, Planning planning) {
        this.request = request;
        this.planning = planning;

        this.progress = new Progress(request);
        this.events = new Events(request);
        Holds holds = request.options().holds();
        this.pauses =
                new Pauses(request.ignoresWindows() ? holds.withWindow(null).withNow(true) : holds, progress, events);
        this.admission = new Admission(this);
    }

    ExecutionContext context(Purpose purpose, Duration time, String summary) {
        return new ExecutionContext(this, purpose, new Deadline(time), summary);
    }

    Cluster saw(Cluster cluster) {
        lastSeen = cluster;
        planning.poolers.forget();
        progress.server = cluster.server();
        return cluster;
    }

    Cluster lastSeen() {
        return requireNonNull(lastSeen);
    }

    boolean mayHaveChangedDatabase() {
        return changing && request.type() != OperationType.BACKUP && request.type() != OperationType.RESTORE;
    }

    /** Returns the codes of the risks that the user accepts, such as data-loss, from --accept and the cluster's dbops.dev/accept annotation. */
    List<String> accepted() {
        Set<String> codes = new LinkedHashSet<>(request.options().accept());
        if (lastSeen != null) {
            codes.addAll(
                    lastSeen.accepted().stream().filter(HazardCode::mayStand).toList());
        }
        return List.copyOf(codes);
    }

    void run(Plan plan, Cluster cluster, int firstIndex, Deadline deadline) {
        ExecutionContext context = new ExecutionContext(this, Purpose.PLAN, deadline, "check before the next step");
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
            postconditions.requireNotOverwritten(context);
            Impact impact = step.impact(cluster);
            if (acted && REFUSES_HARM.applies()) {
                requireSafeToSwitchOver(impact, context);
            }
            data.before(impact, context);
            started.push(step);
            try {
                runStep(step, index++, context);
            } catch (RuntimeException failure) {
                throw data.loss().isPresent() ? failure : postconditions.explain(failure, context);
            }
        }
        // Verify the result and the data even if the operation was cancelled or has timed out.
        context.uninterrupted(() -> {
            StepContext last =
                    context.withOwnDeadline(request.options().memberTimeout()).named("check the result");
            postconditions.confirm(last);
            data.confirm(last);
        });
    }

    /** Rechecks that a switchover is safe just before it runs. Since planning, unreplicated data may have appeared, or a replica's settings changed. */
    private void requireSafeToSwitchOver(Impact impact, ExecutionContext context) {
        List<Disturbance> moves = impact.disturbances().stream()
                .filter(Disturbance.Switchover.class::isInstance)
                .toList();
        if (moves.isEmpty()) {
            return;
        }
        for (Hazard found : Hazards.of(moves, context.observe())) {
            Hazard hazard = found.acceptedIfIn(accepted());
            if (hazard.refuses() && (hazard.is(HazardCode.NOT_REPLICATED) || hazard.is(HazardCode.BLOCKS_WRITES))) {
                throw new PermanentFailure(hazard.explain());
            }
        }
    }

    void runUnplanned(Plan plan, ExecutionContext context) {
        Hazards.requireAccepted(plan.checkedForHazards(lastSeen(), context.accepted()).hazards().stream()
                .filter(hazard -> hazard.is(HazardCode.DATA_LOSS))
                .toList());
        String prefix =
                switch (context.purpose()) {
                    case UNDO -> "undo: ";
                    case PLAN -> "";
                    case REPAIR, PLANNING -> "repair: ";
                };
        int index = progress.append(plan.steps(), prefix, lastSeen());
        for (Step step : plan.steps()) {
            if (REFUSES_HARM.applies()) {
                data.before(step.impact(lastSeen()), context);
            }
            runStep(step, index++, context);
        }
    }

    /** Rolls back the started steps in reverse order. The rollback gets a new deadline, because the operation's timeout may have expired. */
    void undo() {
        Deadline deadline = new Deadline(Durations.longer(request.options().timeout(), MIN_ROLLBACK_TIME));
        while (!started.isEmpty()) {
            Step step = started.pop();
            if (data.loss().isPresent()) {
                skipRollback(step);
                continue;
            }
            try {
                step.undo(new ExecutionContext(this, Purpose.UNDO, deadline, "undo: " + step.name()));
            } catch (RuntimeException failure) {
                if (data.loss().isPresent()) {
                    skipRollback(step);
                } else {
                    progress.leftovers.add("could not roll back '" + step.name() + "': " + Failures.message(failure));
                }
            }
        }
        progress.leftovers.addAll(irreversible);
    }

    /** Reports a step as not rolled back. After data loss, a rollback could restart the member that has the last copy of the data. */
    private void skipRollback(Step step) {
        if (step.impact(planned.getLast()).disturbances().stream()
                .anyMatch(each -> each instanceof Disturbance.SpecChange || each instanceof Disturbance.FileEdit)) {
            progress.leftovers.add("'" + step.name()
                    + "' was not rolled back, because data is missing and a restart could destroy its last copy");
        }
    }

    /** Forgets the steps run so far, after this operation lost its place in the queue. Rolling them back could undo another operation's work. */
    void forgetSteps() {
        if (!started.isEmpty()) {
            irreversible.add(
                    "the changes made before this operation lost its place in the cluster's queue were not rolled back; check them with 'dbops describe'");
        }
        started.clear();
        postconditions.clear();
        progress.dropPlan();
    }

    private void runStep(Step step, int index, ExecutionContext context) {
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
