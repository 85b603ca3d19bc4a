package dev.dbops.operation;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hold.Drift;

/** Holds a running operation between two steps. It keeps the cluster meanwhile, and its timeout stands still. */
final class Gate {
    private final Approvals approvals;
    private final Timing timing;
    private final Run run;
    private Cluster cluster;
    private boolean begun;

    Gate(Approvals approvals, Timing timing, Run run, Cluster planned) {
        this.approvals = approvals;
        this.timing = timing;
        this.run = run;
        this.cluster = planned;
    }

    void before(Step step) {
        before(step.reach(cluster));
    }

    void before(Reach reach) {
        if (!reach.changes()) {
            return;
        }
        if (approvals.due(reach)) {
            hold(() -> approvals.await(reach));
        }
        while (begun && timing.obstacle(cluster).isPresent()) {
            hold(() -> timing.await(cluster));
        }
        begun = true;
    }

    private void hold(Runnable wait) {
        Cluster before = run.observe();
        run.offTheClock(wait);
        cluster = run.observe();
        Drift.between(before, cluster).ifPresent(change -> {
            throw new PermanentFailure("while the operation was held, " + change
                    + ", so the rest of its plan no longer applies; submit it again for a new plan");
        });
    }
}
