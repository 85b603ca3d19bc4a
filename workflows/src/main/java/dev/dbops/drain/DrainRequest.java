package dev.dbops.drain;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.evacuate.EvacuateRequest;
import dev.dbops.failure.Refusal;
import dev.dbops.identity.Permission;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.temporal.Request;
import org.jspecify.annotations.Nullable;

/**
 * A request to move every database member off a Kubernetes node.
 *
 * @param options the options for each cluster's operation. Their start time and maintenance window also delay cordoning the node.
 * @param parallel how many clusters to move at a time; null means 1
 */
public record DrainRequest(
        String node, Options options, @Nullable Integer parallel) implements Request {
    public DrainRequest {
        Names.require("node", node);
        options = Options.orDefault(options);
        if (parallel != null && parallel < 1) {
            throw new Refusal("--parallel must be 1 or more");
        }
    }

    @Override
    public void validate() {
        options.validate();
    }

    /** Returns the request that moves one cluster's members off the node. */
    public EvacuateRequest operationFor(ClusterRef cluster) {
        return new EvacuateRequest(
                Target.of(cluster.namespace(), cluster.name()), options.withPickUpWithin(null), node, false);
    }

    /** Returns a request that only moves the primary off the node. It runs before the cordon, which would make some operators switch over unchecked. */
    EvacuateRequest switchoverFor(ClusterRef cluster) {
        EvacuateRequest all = operationFor(cluster);
        return new EvacuateRequest(all.target(), all.options(), node, true, true);
    }

    /** Returns the RBAC permission that the requester would need to cordon the node with kubectl. */
    public Permission cordonPermission() {
        return new Permission("patch", "", "nodes", "", node);
    }
}
