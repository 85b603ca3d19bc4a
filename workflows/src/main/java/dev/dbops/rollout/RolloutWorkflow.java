package dev.dbops.rollout;

import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationWorkflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Replaces the outdated members one at a time. The primary is replaced last, after a switchover. */
@WorkflowInterface
public interface RolloutWorkflow extends OperationWorkflow {
    @WorkflowMethod(name = "Rollout")
    OperationStatus run(RolloutRequest request);
}
