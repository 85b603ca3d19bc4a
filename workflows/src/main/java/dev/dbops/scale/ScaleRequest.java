package dev.dbops.scale;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Component;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import org.jspecify.annotations.Nullable;

/**
 * Scales a component, to a number of members or by one.
 *
 * @param by members to add, or to remove if negative, counted from the size when the operation has its turn
 */
public record ScaleRequest(
        Target target,
        Options options,
        @Nullable Integer replicas,
        @Nullable Integer by) implements OperationRequest {
    public static final int MOST_REPLICAS = 1000;

    public ScaleRequest {
        Target.require(target);
        options = requireNonNullElse(options, Options.DEFAULT);
        if ((replicas == null) == (by == null)) {
            throw new Refusal("give either replicas or by");
        }
        if (replicas != null) {
            requireCount(replicas);
        }
    }

    static int requireCount(long replicas) {
        if (replicas < 0 || replicas > MOST_REPLICAS) {
            throw new Refusal("replicas must be between 0 and " + MOST_REPLICAS + ", not " + replicas);
        }
        return (int) replicas;
    }

    public int replicasFor(Component component) {
        return replicas != null
                ? replicas
                : requireCount((long) component.workload().replicas() + requireNonNull(by));
    }

    @Override
    public OperationType type() {
        return OperationType.SCALE;
    }

    @Override
    public ScaleRequest with(Target target, Options options) {
        return new ScaleRequest(target, options, replicas, by);
    }
}
