package dev.dbops.restart;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;

/** Restarts all components, or the named ones. */
public record RestartRequest(Target target, Options options) implements OperationRequest {
    public RestartRequest {
        Target.require(target);
        options = requireNonNullElse(options, Options.DEFAULT);
    }

    @Override
    public OperationType type() {
        return OperationType.RESTART;
    }

    @Override
    public RestartRequest with(Target target, Options options) {
        return new RestartRequest(target, options);
    }
}
