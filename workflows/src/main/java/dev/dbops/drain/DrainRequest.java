package dev.dbops.drain;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.evacuate.EvacuateRequest;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.temporal.Request;
import org.jspecify.annotations.Nullable;

/**
 * Moves every database off a node.
 *
 * @param options for each cluster's operation. The cordon also waits for their --at time and window.
 * @param parallel how many clusters move at a time; 1 where it is left out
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

    /** The request for one cluster. */
    public EvacuateRequest operationFor(ClusterRef cluster) {
        return new EvacuateRequest(
                Target.of(cluster.namespace(), cluster.name()), options.withPickUpWithin(null), node, false);
    }

    /** The switchover that runs before the cordon, for a cluster whose operator reacts to cordons. */
    EvacuateRequest switchoverFor(ClusterRef cluster) {
        EvacuateRequest all = operationFor(cluster);
        return new EvacuateRequest(all.target(), all.options(), node, true, true);
    }
}
