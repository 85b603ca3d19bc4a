package dev.dbops.copy;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Removes a copy once the operation that made it has closed, unless the operation kept it. */
@WorkflowInterface
public interface CopyCleanupWorkflow {
    @WorkflowMethod(name = "CopyCleanup")
    void run(Copy copy);
}
