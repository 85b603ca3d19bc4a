package dev.dbops.scale;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Booleans;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scales a component: to a number of members, by a number, or by naming members. Only one of these may be given.
 *
 * @param by members to add, or to remove if negative, counted from the size when the operation leaves the queue
 * @param offline members to remove, whose names are then not used again
 * @param online members that were taken offline, to add again
 */
public record ScaleRequest(
        Target target,
        Options options,
        @Nullable Integer replicas,
        @Nullable Integer by,
        List<String> offline,
        List<String> online)
        implements OperationRequest {
    public static final int MOST_REPLICAS = 1000;

    public ScaleRequest {
        Target.require(target);
        options = Options.orDefault(options);
        offline = Names.requireAll("pod", offline);
        online = Names.requireAll("pod", online);
        if (Booleans.countTrue(replicas != null, by != null, !offline.isEmpty(), !online.isEmpty()) != 1) {
            throw new Refusal("give either replicas or by, or else one of offline and online");
        }
        if (replicas != null) {
            requireCount(replicas);
        }
    }

    /** Give either the number of replicas, or the number to add. */
    public static ScaleRequest of(Target target, Options options, @Nullable Integer replicas, @Nullable Integer by) {
        return new ScaleRequest(target, options, replicas, by, List.of(), List.of());
    }

    static int requireCount(long replicas) {
        if (replicas < 0 || replicas > MOST_REPLICAS) {
            throw new Refusal("replicas must be between 0 and " + MOST_REPLICAS + ", not " + replicas);
        }
        return (int) replicas;
    }

    public int replicasFor(Component component) {
        return replicas != null ? replicas : requireCount((long) component.replicas() + requireNonNull(by));
    }

    @Override
    public OperationType type() {
        return OperationType.SCALE;
    }

    @Override
    public ScaleRequest with(Target target, Options options) {
        return new ScaleRequest(target, options, replicas, by, offline, online);
    }
}
