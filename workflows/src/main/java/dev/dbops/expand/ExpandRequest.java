package dev.dbops.expand;

import dev.dbops.cluster.Quantities;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import org.jspecify.annotations.Nullable;

/**
 * A request to expand one volume of every member.
 *
 * @param volume the volume's name; required only if the members have several volumes
 */
public record ExpandRequest(
        Target target,
        Options options,
        String size,
        @Nullable String volume) implements OperationRequest {
    public ExpandRequest {
        Target.require(target);
        options = Options.orDefault(options);
        Quantities.requireBytes("size", size);
    }

    @Override
    public void validate() {
        OperationRequest.super.validate();
        Quantities.requirePossible("size", size);
    }

    @Override
    public OperationType type() {
        return OperationType.EXPAND;
    }

    @Override
    public ExpandRequest with(Target target, Options options) {
        return new ExpandRequest(target, options, size, volume);
    }
}
