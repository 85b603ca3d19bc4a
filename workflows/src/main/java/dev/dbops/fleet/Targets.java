package dev.dbops.fleet;

import dev.dbops.cluster.ClusterRef;
import java.util.List;

/**
 * The clusters that 'dbops fleet' or 'dbops drain' acts on, in the order in which their operations start.
 *
 * @param server the Kubernetes API server that the worker uses
 */
public record Targets(String server, List<ClusterRef> clusters) {
    /** The maximum number of clusters, because the whole list must fit in one Temporal payload. */
    public static final int MOST = 5000;
}
