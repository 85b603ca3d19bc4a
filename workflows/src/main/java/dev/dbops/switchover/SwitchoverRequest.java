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
 * A request to switch over the primary of one or more components.
 *
 * @param candidates the pods to promote, at most one per component; if a component has none, dbops chooses the best replica
 * @param maxLag how many bytes the candidate may be behind when the switchover is requested
 * @param from if not empty, the operation is refused unless these pods are the current primaries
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
            throw new Refusal("--max-lag (maxLag in JSON) must be a number of bytes, 0 or more");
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
