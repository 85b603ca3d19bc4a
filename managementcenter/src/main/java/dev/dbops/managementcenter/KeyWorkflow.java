package dev.dbops.managementcenter;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Asks any worker for its public key, which the command line uses to encrypt a ManagementCenter manifest. */
@WorkflowInterface
public interface KeyWorkflow {
    String TYPE = "ManagementCenterKey";

    @WorkflowMethod(name = TYPE)
    WorkerKey run(CenterRef center);
}
