package dev.dbops.inventory;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

/** Inspects many clusters. */
@ActivityInterface
public interface InventoryActivities {
    /** The page ends when it is large, or has taken long. */
    @ActivityMethod(name = "TakeInventory")
    Inventory takeInventory(ClustersRequest request);
}
