package dev.dbops.undo;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.Refusal;
import java.util.List;

/**
 * Makes a request the undoing of an earlier operation. It is checked whenever a plan is made, and so also once the
 * request holds the cluster.
 *
 * @param changes what that operation changed, and what must still be as it left it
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
