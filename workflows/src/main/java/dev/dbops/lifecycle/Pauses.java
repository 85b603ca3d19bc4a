package dev.dbops.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.plan.Impact;
import dev.dbops.plan.MaterialChange;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Pauses a running operation between two steps. It keeps the cluster meanwhile, and its timeout stands still. */
final class Pauses {
    final Approvals approvals;
    final WindowWait window;
    private final RunningBackups backups;
    private @Nullable Cluster cluster;
    private boolean begun;

    /** Whether time may have passed since the run was admitted in its window. */
    private boolean late;

    Pauses(Approvals approvals, WindowWait window, RunningBackups backups) {
        this.approvals = approvals;
        this.window = window;
        this.backups = backups;
    }

    void open(Plan plan, Cluster planned, ExecutionContext context) {
        cluster = planned;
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
        Optional<String> backup = backups.inTheWayOf(impact, requireNonNull(cluster), context);
        while (backup.isPresent()) {
            String running = backup.get();
            late = true;
            pause(context, () -> backups.await(running, begun, context));
            // By the next window another may have begun. Otherwise it goes on, or backups back to back would hold it
            // for ever.
            backup = awaitWindow(context)
                    ? backups.inTheWayOf(impact, requireNonNull(cluster), context)
                    : Optional.empty();
        }
        begun = true;
    }

    /** For a step that may outlast the window, or the facts that the plan rests on. */
    <T> T pauseFor(ExecutionContext context, Supplier<T> work) {
        List<T> result = new ArrayList<>();
        late = true;
        pause(context, () -> result.add(work.get()));
        return result.get(0);
    }

    /** Returns whether it had to wait. */
    private boolean awaitWindow(ExecutionContext context) {
        boolean waited = false;
        while ((begun || late) && window.obstacle(requireNonNull(cluster)).isPresent()) {
            pause(context, () -> window.await(requireNonNull(cluster)));
            waited = true;
        }
        return waited;
    }

    private void pause(ExecutionContext context, Runnable wait) {
        Cluster before = context.observe();
        context.deadline().standStillDuring(wait);
        cluster = context.observe();
        MaterialChange.between(before, cluster).ifPresent(change -> {
            throw new PermanentFailure("while the operation was held, " + change
                    + ", so the rest of its plan no longer applies; submit it again for a new plan");
        });
    }
}
