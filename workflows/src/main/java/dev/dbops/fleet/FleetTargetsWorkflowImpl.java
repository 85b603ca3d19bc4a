package dev.dbops.fleet;

import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Lists the clusters that match a label selector, by running one activity. */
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
