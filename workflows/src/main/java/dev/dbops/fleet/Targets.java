package dev.dbops.fleet;

import dev.dbops.cluster.ClusterRef;
import java.util.List;

/**
 * The clusters of a fleet run, in its order.
 *
 * @param server the Kubernetes API server that the worker uses
 */
public record Targets(String server, List<ClusterRef> clusters) {
    /** The list is one payload, which Temporal limits. */
    public static final int MOST = 5000;
}
