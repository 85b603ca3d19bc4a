package dev.dbops.evacuate;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Names;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;

/**
 * Moves a cluster's members off a node that is cordoned already.
 *
 * @param primaryOnly whether to stop once the primary is elsewhere
 */
public record EvacuateRequest(Target target, Options options, String node, boolean primaryOnly)
        implements OperationRequest {
    public EvacuateRequest {
        Target.require(target);
        options = requireNonNullElse(options, Options.DEFAULT);
        Names.require("node", node);
    }

    @Override
    public OperationType type() {
        return OperationType.EVACUATE;
    }

    @Override
    public EvacuateRequest with(Target target, Options options) {
        return new EvacuateRequest(target, options, node, primaryOnly);
    }
}
