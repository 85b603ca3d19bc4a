package dev.dbops.fleet;

import dev.dbops.hold.Approver;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** Runs the same operation on many clusters, with one child workflow for each cluster. */
@WorkflowInterface
public interface FleetWorkflow {
    String TYPE = "Fleet";

    /** Runs the operation on the clusters listed in {@code from}. If that is null, as in a scheduled run, first selects the clusters by label. */
    @WorkflowMethod(name = TYPE)
    FleetProgress run(FleetRequest request, @Nullable Checkpoint from);

    /** Approves every operation of this run, including those that have not started yet. */
    @SignalMethod(name = OperationWorkflow.APPROVE_SIGNAL)
    void approve(@Nullable Approver approver);
}
