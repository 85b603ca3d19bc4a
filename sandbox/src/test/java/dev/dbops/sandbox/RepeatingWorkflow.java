package dev.dbops.sandbox;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import dev.dbops.restart.RestartRequest;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** The workflow type of {@link RepeatingRestart}. */
@WorkflowInterface
public interface RepeatingWorkflow extends OperationWorkflow {
    @WorkflowMethod
    OperationStatus run(RestartRequest request);
}
