package dev.dbops.switchover;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.undo.Change;
import java.util.List;

/** The shared lifecycle, with the plan for a switchover. */
public final class SwitchoverWorkflowImpl extends Operation implements SwitchoverWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            SwitchoverRequest.class,
            SwitchoverWorkflowImpl.class,
            Availability.Need.RUNNING,
            true,
            undo -> undo.of(
                    Change.Primary.class,
                    moves -> new SwitchoverRequest(
                            moves.target(),
                            moves.options(),
                            moves.all().stream().map(Change.Primary::from).toList(),
                            null,
                            List.of())));

    @Override
    public OperationStatus run(SwitchoverRequest request) {
        return carryOut(
                DEFINITION,
                request,
                (cluster, context) -> SwitchoverPlanner.plan(request, cluster, context.before(cluster)));
    }
}
