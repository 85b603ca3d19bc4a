package dev.dbops.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hold.Holds;
import dev.dbops.plan.Impact;
import dev.dbops.plan.MaterialChange;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Pauses an operation between steps for an approval, a maintenance window or a backup. The pause does not count against --timeout. */
final class Pauses {
    final Approvals approvals;
    final WindowWait window;
    private final RunningBackups backups;
    private @Nullable Cluster cluster;
    private boolean begun;

    @Nullable
    Supplier<String> alarm;

    /** Whether the operation has paused since it started, so that its maintenance window may have closed. */
    private boolean late;

    Pauses(Holds holds, Progress progress, Events events) {
        approvals = new Approvals(holds, progress, events);
        window = new WindowWait(holds, progress);
        backups = new RunningBackups(progress);
    }

    void open(Plan plan, Cluster planned, ExecutionContext context) {
        cluster = planned;
        window.defer(false);
        begun = false;
        late = false;
        backups.open(plan, planned, context);
    }

    void before(Step step, ExecutionContext context) {
        before(step.impact(requireNonNull(cluster)), context);
    }

    void before(Impact impact, ExecutionContext context) {
        if (!impact.changes()) {
            return;
        }
        if (approvals.due(impact)) {
            pause(context, () -> approvals.await(impact));
        }
        awaitWindow(context);
        Optional<String> backup = backups.interruptedBy(impact, requireNonNull(cluster), context);
        while (backup.isPresent()) {
            String running = backup.get();
            late = true;
            pause(context, () -> backups.await(running, begun, context));
            // Check for a new backup only if we also had to wait for the maintenance window. Checking every time would
            // let
            // back-to-back backups block the operation for ever.
            backup = awaitWindow(context)
                    ? backups.interruptedBy(impact, requireNonNull(cluster), context)
                    : Optional.empty();
        }
        begun = true;
    }

    /** Runs long work, such as a backup, without counting it against --timeout. Fails if a change meanwhile, such as a failover, invalidates the plan. */
    <T> T pauseFor(ExecutionContext context, Supplier<T> work) {
        List<T> result = new ArrayList<>();
        late = true;
        pause(context, () -> result.add(work.get()));
        return result.get(0);
    }

    <T> T untimed(ExecutionContext context, Supplier<T> work) {
        List<T> result = new ArrayList<>();
        late = true;
        context.deadline().suspendDuring(() -> result.add(work.get()));
        return result.get(0);
    }

    /** Waits for the maintenance window if it has closed since the operation started. Returns whether there was a wait. */
    private boolean awaitWindow(ExecutionContext context) {
        boolean waited = false;
        while ((begun || late) && window.nextHold(requireNonNull(cluster)).isPresent()) {
            pause(context, () -> window.await(requireNonNull(cluster)));
            waited = true;
        }
        return waited;
    }

    private void pause(ExecutionContext context, Runnable wait) {
        Cluster before = context.observe();
        Supplier<String> watched = alarm;
        context.deadline().suspendDuring(watched == null ? wait : () -> unlessAlarmed(wait, watched));
        cluster = context.observe();
        MaterialChange.between(before, cluster)
                .filter(change -> !context.request().checksAgainAfterPauses())
                .ifPresent(change -> {
                    throw new PermanentFailure("while the operation was paused, " + change
                            + ", so the rest of its plan no longer applies; submit it again for a new plan");
                });
    }

    private static void unlessAlarmed(Runnable wait, Supplier<String> alarm) {
        List<String> reasons = new ArrayList<>();
        CancellationScope waiting = Workflow.newCancellationScope(wait);
        CancellationScope watching = Workflow.newCancellationScope(() -> {
            Promise<Void> unused = Async.function(alarm::get).handle((reason, cancelled) -> {
                if (reason != null) {
                    reasons.add(reason);
                    waiting.cancel();
                }
                return null;
            });
        });
        watching.run();
        try {
            waiting.run();
        } catch (CanceledFailure cancelled) {
            throw reasons.isEmpty() ? cancelled : new PermanentFailure(reasons.get(0));
        } finally {
            watching.cancel();
        }
    }
}
