package dev.dbops.restart;

import dev.dbops.cluster.Names;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.util.List;

/**
 * A request to restart all components of a cluster, or the named ones.
 *
 * @param members the pods to restart; empty for all pods
 */
public record RestartRequest(Target target, Options options, List<String> members) implements OperationRequest {
    public RestartRequest {
        Target.require(target);
        options = Options.orDefault(options);
        members = Names.requireAll("member", members);
    }

    public static RestartRequest of(Target target, Options options, String... members) {
        return new RestartRequest(target, options, List.of(members));
    }

    @Override
    public OperationType type() {
        return OperationType.RESTART;
    }

    @Override
    public RestartRequest with(Target target, Options options) {
        return new RestartRequest(target, options, members);
    }
}
