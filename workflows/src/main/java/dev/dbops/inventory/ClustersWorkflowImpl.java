package dev.dbops.inventory;

import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Runs one activity, and joins no queue. */
public final class ClustersWorkflowImpl implements ClustersWorkflow {
    private static final Duration LIMIT = Duration.ofSeconds(100);

    @Override
    public Inventory run(ClustersRequest request) {
        return Stubs.of(InventoryActivities.class, "inspect the clusters", LIMIT)
                .takeInventory(request == null ? new ClustersRequest(null, null, null) : request);
    }
}
