package dev.dbops.rebuild;

import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** The Temporal activities that delete a replica's data and copy it again from the primary. */
@ActivityInterface
public interface RebuildActivities {
    /** Returns how the member would copy the data from the primary, such as "a full sync". Refuses if there is no way to copy it. */
    @ActivityMethod(name = "RequireRebuildMeans")
    @OutsideTheQueue
    String requireMeans(Scope scope, String member);

    @ActivityMethod(name = "AwaitSafeToDiscard")
    void awaitSafeToDiscard(Scope scope, PodId pod);

    /** Rechecks that deleting the replica's data is safe, deletes it, and waits until it is gone. {@code key} is an idempotency key. */
    @ActivityMethod(name = "DiscardData")
    void discardData(Scope scope, PodId pod, String key);

    /** Starts copying the data to the emptied replica by replacing its pod, unless the database can start the copy without a new pod. */
    @ActivityMethod(name = "StartAfresh")
    void startAfresh(Scope scope, PodId pod);

    /** Waits until the rebuilt member is healthy, and returns its name. An operator may rename it, so it is found as the member not in {@code others}. */
    @ActivityMethod(name = "AwaitCopy")
    String awaitCopy(Scope scope, String member, List<String> others);
}
