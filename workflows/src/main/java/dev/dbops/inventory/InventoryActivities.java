package dev.dbops.inventory;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;

@ActivityInterface
public interface InventoryActivities {
    /** Returns one page of the list of clusters. The page is cut short once it reaches a size limit or a time limit. */
    @ActivityMethod(name = "TakeInventory")
    Inventory takeInventory(ClustersRequest request);
}
