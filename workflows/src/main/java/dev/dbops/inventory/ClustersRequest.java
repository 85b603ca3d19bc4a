package dev.dbops.inventory;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.fleet.Selection;
import dev.dbops.temporal.Request;
import org.jspecify.annotations.Nullable;

/**
 * A request for one page of the list of clusters.
 *
 * @param namespace the namespace to list, or null for all namespaces that the worker serves
 * @param selector a Kubernetes label selector; null for every database
 * @param after the {@link Inventory#next} of the page before
 */
public record ClustersRequest(
        @Nullable String namespace,
        @Nullable String selector,
        @Nullable ClusterRef after) implements Request {
    public ClustersRequest {
        if (namespace != null) {
            Names.requireNamespace(namespace);
        }
        if (selector != null) {
            Selection.requireSelector(selector);
        }
    }
}
