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
    /** How this member would get its copy, in a few words. Refuses where it could not. */
    @ActivityMethod(name = "RequireRebuildMeans")
    @OutsideTheQueue
    String requireMeans(Scope scope, String member);

    @ActivityMethod(name = "AwaitSafeToDiscard")
    void awaitSafeToDiscard(Scope scope, PodId pod);

    /** Checks again that it is safe, and returns once the data is gone. The key is the same for every attempt. */
    @ActivityMethod(name = "DiscardData")
    void discardData(Scope scope, PodId pod, String key);

    /** Replaces the pod, unless its database starts afresh where it is. */
    @ActivityMethod(name = "StartAfresh")
    void startAfresh(Scope scope, PodId pod);

    /** Waits until the one member that is none of the others is healthy, and returns its name: an operator may give it a new one. */
    @ActivityMethod(name = "AwaitCopy")
    String awaitCopy(Scope scope, String member, List<String> others);
}
