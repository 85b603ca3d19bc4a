package dev.dbops.restart;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Restarts the members one at a time. The primary is restarted last, after a switchover. */
@WorkflowInterface
public interface RestartWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Restart")
    OperationStatus run(RestartRequest request);
}
