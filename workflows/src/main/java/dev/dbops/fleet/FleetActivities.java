package dev.dbops.fleet;

import io.temporal.activity.ActivityInterface;
import java.util.List;

/** What a rollout does besides starting operations. */
@ActivityInterface
public interface FleetActivities {
    /** By namespace, then name. Refuses a selection that matches nothing. */
    Targets selectClusters(Selection selection);

    /** Cancels those of the operations that have not yet had their turn. */
    void cancelPending(List<String> operationIds);
}
