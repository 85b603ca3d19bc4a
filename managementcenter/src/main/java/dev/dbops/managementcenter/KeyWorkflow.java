package dev.dbops.managementcenter;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Asks any worker for its public key, with which to encrypt the manifest of this resource. */
@WorkflowInterface
public interface KeyWorkflow {
    String TYPE = "ManagementCenterKey";

    @WorkflowMethod(name = TYPE)
    WorkerKey run(CenterRef center);
}
