package dev.dbops.restart;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Replaces the members one at a time, the primary last, after a switchover. */
@WorkflowInterface
public interface RestartWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Restart")
    OperationStatus run(RestartRequest request);
}
