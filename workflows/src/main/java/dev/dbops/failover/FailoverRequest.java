package dev.dbops.failover;

import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to promote a replica of a cluster that has no primary, or to let members back in that such a failover has fenced.
 *
 * @param candidate the pod to promote, or null for the most advanced
 * @param rejoin the fenced pods to start again; if there are any, nothing is promoted
 */
public record FailoverRequest(
        Target target, Options options, @Nullable String candidate, List<String> rejoin) implements OperationRequest {
    public FailoverRequest {
        Target.require(target);
        options = Options.orDefault(options);
        rejoin = Names.requireAll("pod", rejoin);
        if (candidate != null) {
            Names.require("pod", candidate);
        }
    }

    @Override
    public OperationType type() {
        return OperationType.FAILOVER;
    }

    @Override
    public FailoverRequest with(Target target, Options options) {
        return new FailoverRequest(target, options, candidate, rejoin);
    }

    @Override
    public boolean ignoresWindows() {
        return rejoin.isEmpty();
    }

    @Override
    public void validate() {
        options.validate();
        if (candidate != null && !rejoin.isEmpty()) {
            throw new Refusal("give either --candidate or --rejoin, not both");
        } else if (target.components().size() > 1) {
            throw new Refusal("a failover acts on one component; give --component once");
        } else if (rejoin.isEmpty()
                && (options.holds().window() != null || options.holds().at() != null || options.backupFirst())) {
            throw new Refusal("a failover runs at once, so it takes no --window, --at or --backup-first");
        }
    }
}
