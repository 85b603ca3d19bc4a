package dev.dbops.fleet;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** The activities of 'dbops fleet', which runs one operation on many clusters. */
@ActivityInterface
public interface FleetActivities {
    /** Returns the clusters that match the label selector, sorted by namespace and then name. Throws a Refusal if none matches. */
    @ActivityMethod(name = "SelectClusters")
    Targets selectClusters(Selection selection);

    /** Cancels those of the given operations that are still in the Pending phase. */
    @ActivityMethod(name = "CancelPending")
    void cancelPending(List<String> operationIds);
}
