package dev.dbops.rollout;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the members that are outdated because someone else changed the template. It writes no spec.
 *
 * @param revision refuses unless the StatefulSet's update revision still has this name when the operation begins
 */
public record RolloutRequest(
        Target target, Options options, @Nullable String revision) implements OperationRequest {
    public RolloutRequest {
        Target.require(target);
        options = Options.orDefault(options);
    }

    @Override
    public OperationType type() {
        return OperationType.ROLLOUT;
    }

    @Override
    public RolloutRequest with(Target target, Options options) {
        return new RolloutRequest(target, options, revision);
    }
}
