package dev.dbops.switchover;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.undo.Change;
import java.util.List;

public final class SwitchoverWorkflowImpl extends Operation implements SwitchoverWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            SwitchoverRequest.class,
            SwitchoverWorkflowImpl.class,
            Availability.Need.RUNNING,
            true,
            undo -> undo.of(Change.Primary.class, SwitchoverWorkflowImpl::inverse));

    @Override
    public OperationStatus run(SwitchoverRequest request) {
        return carryOut(
                DEFINITION,
                request,
                (cluster, context) -> SwitchoverPlanner.plan(request, cluster, context.before(cluster)));
    }

    private static SwitchoverRequest inverse(FinishedOperation.Changes<Change.Primary> moves) {
        List<String> former = moves.all().stream().map(Change.Primary::from).toList();
        return new SwitchoverRequest(moves.target(), moves.options(), former, null, List.of());
    }
}
