package dev.dbops.failover;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Scope;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.util.List;

/** The Temporal activities of a failover. */
@ActivityInterface
public interface FailoverActivities {
    /** Asks the survivors for their positions. Refuses a component that has a primary, or that dbops cannot fail over. */
    @ActivityMethod(name = "AssessFailover")
    @OutsideTheQueue
    Outage assess(ClusterRef cluster, String component);

    /** Checks that the decision still holds, stops the members to be fenced, and waits until Kubernetes confirms that they have stopped. */
    @ActivityMethod(name = "FenceMembers")
    void fence(Scope scope, Promotion promotion);

    /** Removes the fences that the calling operation set, unless a member has been promoted since. Returns the members whose fences it keeps. */
    @ActivityMethod(name = "UndoFences")
    List<String> undoFences(Scope scope);

    /** Checks the decision once more, now that no position can move, and records it in the fences so that they are no longer undone. */
    @ActivityMethod(name = "CommitFailover")
    void commit(Scope scope, Promotion promotion);

    /** Promotes the candidate, and returns the name of the new primary. */
    @ActivityMethod(name = "PromoteSurvivor")
    String promote(Scope scope, Promotion promotion);

    /** Points the members at the primary, and waits until they replicate from it and it takes writes. Returns warnings. */
    @ActivityMethod(name = "AwaitFollowers")
    List<String> awaitFollowers(Scope scope, List<String> followers);
}
