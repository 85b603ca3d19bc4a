package dev.dbops.stop;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;

/** A request to stop all components of a cluster, or the named ones. */
public record StopRequest(Target target, Options options) implements OperationRequest {
    public StopRequest {
        Target.require(target);
        options = Options.orDefault(options);
    }

    @Override
    public OperationType type() {
        return OperationType.STOP;
    }

    @Override
    public StopRequest with(Target target, Options options) {
        return new StopRequest(target, options);
    }
}
