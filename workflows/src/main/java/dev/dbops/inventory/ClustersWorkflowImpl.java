package dev.dbops.inventory;

import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** One look. It takes no turn in any queue. */
public final class ClustersWorkflowImpl implements ClustersWorkflow {
    private static final Duration LIMIT = Duration.ofSeconds(100);

    @Override
    public Inventory run(ClustersRequest request) {
        return Stubs.of(InventoryActivities.class, "look at the clusters", LIMIT)
                .takeInventory(request == null ? new ClustersRequest(null, null, null) : request);
    }
}
