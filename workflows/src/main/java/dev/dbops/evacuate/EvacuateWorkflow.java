package dev.dbops.evacuate;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Moves the replicas off a node one at a time, switches over, then moves the old primary. Fails if any member is left on the node. */
@WorkflowInterface
public interface EvacuateWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Evacuate")
    OperationStatus run(EvacuateRequest request);
}
