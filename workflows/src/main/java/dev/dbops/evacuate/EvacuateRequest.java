package dev.dbops.evacuate;

import dev.dbops.cluster.Names;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;

/**
 * A request to move a cluster's members off a node.
 *
 * @param primaryOnly whether to finish as soon as the primary is on another node
 * @param beforeCordon whether the node is yet to be cordoned, so that only a switchover is possible
 */
public record EvacuateRequest(Target target, Options options, String node, boolean primaryOnly, boolean beforeCordon)
        implements OperationRequest {
    public EvacuateRequest {
        Target.require(target);
        options = Options.orDefault(options);
        Names.require("node", node);
    }

    /** Creates a request for a node that is already cordoned. */
    public EvacuateRequest(Target target, Options options, String node, boolean primaryOnly) {
        this(target, options, node, primaryOnly, false);
    }

    @Override
    public OperationType type() {
        return OperationType.EVACUATE;
    }

    @Override
    public EvacuateRequest with(Target target, Options options) {
        return new EvacuateRequest(target, options, node, primaryOnly, beforeCordon);
    }
}
