package dev.dbops.fleet;

import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Runs one activity. */
public final class FleetTargetsWorkflowImpl implements FleetTargetsWorkflow {
    private static final Duration LIMIT = Duration.ofMinutes(1);

    static Targets select(Selection selection) {
        return Stubs.of(FleetActivities.class, "find the clusters", LIMIT).selectClusters(selection);
    }

    @Override
    public Targets run(Selection selection) {
        return select(selection);
    }
}
