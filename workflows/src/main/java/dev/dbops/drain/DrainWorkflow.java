package dev.dbops.drain;

import dev.dbops.hold.Approver;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** Cordons a Kubernetes node and moves the database members off it. A dry run only lists the affected clusters. */
@WorkflowInterface
public interface DrainWorkflow {
    String TYPE = "Drain";

    @WorkflowMethod(name = TYPE)
    Drained run(DrainRequest request);

    /** Approves every operation of this run, including those that have not started yet. */
    @SignalMethod(name = OperationWorkflow.APPROVE_SIGNAL)
    void approve(@Nullable Approver approver);
}
