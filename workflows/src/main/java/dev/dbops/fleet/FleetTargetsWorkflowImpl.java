package dev.dbops.fleet;

import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Runs one activity. */
public final class FleetTargetsWorkflowImpl implements FleetTargetsWorkflow {
    static Targets select(Selection selection) {
        return Stubs.of(FleetActivities.class, "find the clusters", Duration.ofMinutes(1))
                .selectClusters(selection);
    }

    @Override
    public Targets run(Selection selection) {
        return select(selection);
    }
}
