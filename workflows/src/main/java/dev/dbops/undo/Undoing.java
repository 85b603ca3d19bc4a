package dev.dbops.undo;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.Refusal;
import java.util.List;

/**
 * Marks a request as the undo of an earlier operation. It is checked each time a plan is made, including at the front of the queue.
 *
 * @param changes what that operation changed; these fields must not have changed since
 */
public record Undoing(String id, List<Change> changes) {
    public void requireUnchanged(Cluster cluster) {
        for (Change change : changes) {
            change.changedSince(cluster.component(change.component())).ifPresent(difference -> {
                throw new Refusal("cannot undo " + id + ", as the cluster has changed since: " + difference);
            });
        }
    }
}
