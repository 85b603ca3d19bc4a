package dev.dbops.evacuate;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Moves the replicas one at a time, switches over, then moves the old primary. It fails if any member is left. */
@WorkflowInterface
public interface EvacuateWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Evacuate")
    OperationStatus run(EvacuateRequest request);
}
