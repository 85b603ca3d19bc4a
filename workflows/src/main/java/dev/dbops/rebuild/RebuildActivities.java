package dev.dbops.rebuild;

import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** The parts of a rebuild. */
@ActivityInterface
public interface RebuildActivities {
    /** How this member would get its copy, in a few words. Refuses if it cannot get one. */
    @ActivityMethod(name = "RequireRebuildMeans")
    @OutsideTheQueue
    String requireMeans(Scope scope, String member);

    @ActivityMethod(name = "AwaitSafeToDiscard")
    void awaitSafeToDiscard(Scope scope, PodId pod);

    /** Checks again that it is safe, and returns once the data is gone. The key is the same for every attempt. */
    @ActivityMethod(name = "DiscardData")
    void discardData(Scope scope, PodId pod, String key);

    /** Replaces the pod, unless its database can start the copy in place. */
    @ActivityMethod(name = "StartAfresh")
    void startAfresh(Scope scope, PodId pod);

    /** Waits until the member that is not one of {@code others} is healthy, and returns its name, which an operator may have changed. */
    @ActivityMethod(name = "AwaitCopy")
    String awaitCopy(Scope scope, String member, List<String> others);
}
