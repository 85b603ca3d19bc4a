package dev.dbops.fleet;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** The activities of a fleet run, apart from its child operations. */
@ActivityInterface
public interface FleetActivities {
    /** By namespace, then name. Refuses a selection that matches nothing. */
    @ActivityMethod(name = "SelectClusters")
    Targets selectClusters(Selection selection);

    /** Cancels the operations that are still pending. */
    @ActivityMethod(name = "CancelPending")
    void cancelPending(List<String> operationIds);
}
