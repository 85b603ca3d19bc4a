package dev.dbops.switchover;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves the primary of one or more components.
 *
 * @param candidates at most one pod for each component; the best replica is chosen where none is named
 * @param maxLag how many bytes the candidate may be behind when the switchover is requested
 * @param from where given, the operation is refused unless these pods are the present primaries
 */
public record SwitchoverRequest(
        Target target,
        Options options,
        List<String> candidates,
        @Nullable Long maxLag,
        List<String> from) implements OperationRequest {
    public SwitchoverRequest {
        Target.require(target);
        options = Options.orDefault(options);
        candidates = Names.requireAll("pod", candidates);
        from = Names.requireAll("pod", from);
        if (maxLag != null && maxLag < 0) {
            throw new Refusal("the lag limit is a number of bytes, 0 or more");
        }
    }

    public static SwitchoverRequest of(Target target, String... candidates) {
        return new SwitchoverRequest(target, Options.DEFAULT, List.of(candidates), null, List.of());
    }

    @Override
    public OperationType type() {
        return OperationType.SWITCHOVER;
    }

    @Override
    public SwitchoverRequest with(Target target, Options options) {
        return new SwitchoverRequest(target, options, candidates, maxLag, from);
    }
}
