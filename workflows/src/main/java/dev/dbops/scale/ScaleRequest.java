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
 * A request to scale a component. Exactly one of {@code replicas}, {@code by}, {@code offline} and {@code online} must be given.
 *
 * @param by the number of members to add (or remove, if negative), relative to the size when the operation starts running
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
            throw new Refusal(
                    "give either replicas or by, or else offline or online: a scale request must set exactly one of the fields 'replicas', 'by', 'offline' and 'online'");
        }
        if (replicas != null) {
            requireCount(replicas);
        }
    }

    /** Creates a request to scale to {@code replicas} members, or by {@code by} members. Exactly one of the two must be non-null. */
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
