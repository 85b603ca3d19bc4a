package dev.dbops.rebuild;

import dev.dbops.cluster.Names;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;

/**
 * A request to delete one replica's data and copy it again from the primary.
 *
 * @param member the replica's pod
 */
public record RebuildRequest(Target target, Options options, String member) implements OperationRequest {
    public RebuildRequest {
        Target.require(target);
        options = Options.orDefault(options);
        Names.require("member", member);
    }

    @Override
    public OperationType type() {
        return OperationType.REBUILD;
    }

    @Override
    public RebuildRequest with(Target target, Options options) {
        return new RebuildRequest(target, options, member);
    }
}
