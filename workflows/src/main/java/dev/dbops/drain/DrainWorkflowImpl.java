package dev.dbops.drain;

import dev.dbops.failure.Refusal;
import dev.dbops.fleet.FleetApproval;
import dev.dbops.hold.Approver;
import io.temporal.failure.ApplicationFailure;
import org.jspecify.annotations.Nullable;

/** Drains a node, continuing past clusters that fail. Always waits for its child operations before it ends or uncordons the node. */
public final class DrainWorkflowImpl implements DrainWorkflow {
    private final FleetApproval approval = new FleetApproval();

    @Override
    public void approve(@Nullable Approver approver) {
        approval.receive(approver);
    }

    @Override
    public Drained run(DrainRequest request) {
        if (request == null) {
            throw ApplicationFailure.newNonRetryableFailure("the workflow was started without a request", Refusal.TYPE);
        }
        return new DrainRun(request, approval).run();
    }
}
