package dev.dbops.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.PermanentFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Pauses a running operation between two steps. It keeps the cluster meanwhile, and its timeout stands still. */
final class Gate {
    final Approvals approvals;
    final Timing timing;
    private final RunningBackups backups;
    private @Nullable Cluster cluster;
    private boolean begun;

    /** Whether time may have passed since the run was admitted in its window. */
    private boolean late;

    Gate(Approvals approvals, Timing timing, RunningBackups backups) {
        this.approvals = approvals;
        this.timing = timing;
        this.backups = backups;
    }

    void open(Plan plan, Cluster planned, Run run) {
        cluster = planned;
        begun = false;
        late = false;
        backups.open(plan, planned, run);
    }

    void before(Step step, Run run) {
        before(step.impact(requireNonNull(cluster)), run);
    }

    void before(Impact impact, Run run) {
        if (!impact.changes()) {
            return;
        }
        if (approvals.due(impact)) {
            pause(run, () -> approvals.await(impact));
        }
        awaitWindow(run);
        Optional<String> backup = backups.inTheWayOf(impact, requireNonNull(cluster), run);
        while (backup.isPresent()) {
            String running = backup.get();
            late = true;
            pause(run, () -> backups.await(running, begun, run));
            // By the next window another may have begun. Otherwise it goes on, or backups back to back would hold it
            // for ever.
            backup = awaitWindow(run) ? backups.inTheWayOf(impact, requireNonNull(cluster), run) : Optional.empty();
        }
        begun = true;
    }

    /** For a step that may outlast the window, or the facts that the plan rests on. */
    <T> T pauseFor(Run run, Supplier<T> work) {
        List<T> result = new ArrayList<>();
        late = true;
        pause(run, () -> result.add(work.get()));
        return result.get(0);
    }

    /** Returns whether it had to wait. */
    private boolean awaitWindow(Run run) {
        boolean waited = false;
        while ((begun || late) && timing.obstacle(requireNonNull(cluster)).isPresent()) {
            pause(run, () -> timing.await(requireNonNull(cluster)));
            waited = true;
        }
        return waited;
    }

    private void pause(Run run, Runnable wait) {
        Cluster before = run.observe();
        run.deadline().standStillDuring(wait);
        cluster = run.observe();
        MaterialChange.between(before, cluster).ifPresent(change -> {
            throw new PermanentFailure("while the operation was held, " + change
                    + ", so the rest of its plan no longer applies; submit it again for a new plan");
        });
    }
}
