package dev.dbops.undo;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.Refusal;
import java.util.List;

/**
 * Marks a request as the undo of an earlier operation.
 *
 * @param changes the fields that the earlier operation changed. Each time the undo is planned, it is refused if any has changed since.
 */
public record Undoing(String id, List<Change> changes) {
    public void requireUnchanged(Cluster cluster) {
        for (Change change : changes) {
            if (change instanceof Change.Clients) {
                continue; // its component belongs to the other cluster
            }
            change.changedSince(cluster.component(change.component())).ifPresent(difference -> {
                throw new Refusal("cannot undo " + id + ", as the cluster has changed since: " + difference);
            });
        }
    }
}
