package dev.dbops.rollout;

import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import org.jspecify.annotations.Nullable;

/**
 * A request to replace the pods that are outdated because someone else changed the pod template. The workload's spec is not changed.
 *
 * @param revision if set, the operation is refused unless this is still the StatefulSet's update revision when it starts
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
