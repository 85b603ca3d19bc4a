package dev.dbops.stop;

import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.scale.ScaleRequest;
import org.jspecify.annotations.Nullable;

/**
 * A request to start all components of a cluster, or the named ones.
 *
 * @param replicas the replica count for components that have no count saved by {@code dbops stop}
 */
public record StartRequest(
        Target target, Options options, @Nullable Integer replicas) implements OperationRequest {
    public StartRequest {
        Target.require(target);
        options = Options.orDefault(options);
        if (replicas != null && (replicas < 1 || replicas > ScaleRequest.MOST_REPLICAS)) {
            throw new Refusal("replicas must be between 1 and " + ScaleRequest.MOST_REPLICAS);
        }
    }

    @Override
    public OperationType type() {
        return OperationType.START;
    }

    @Override
    public StartRequest with(Target target, Options options) {
        return new StartRequest(target, options, replicas);
    }
}
