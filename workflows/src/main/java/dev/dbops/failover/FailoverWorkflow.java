package dev.dbops.failover;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Fences the lost members and promotes the most advanced survivor. Succeeds once that is the only primary, and takes writes. */
@WorkflowInterface
public interface FailoverWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Failover")
    OperationStatus run(FailoverRequest request);
}
