package dev.dbops.inventory;

import dev.dbops.temporal.Stubs;
import java.time.Duration;

public final class ClustersWorkflowImpl implements ClustersWorkflow {
    @Override
    public Inventory run(ClustersRequest request) {
        return Stubs.of(InventoryActivities.class, "inspect the clusters", Duration.ofSeconds(100))
                .takeInventory(request == null ? new ClustersRequest(null, null, null) : request);
    }
}
