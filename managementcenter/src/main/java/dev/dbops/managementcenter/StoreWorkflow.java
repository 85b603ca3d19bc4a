package dev.dbops.managementcenter;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Stores a resource for a caller that can reach only Temporal. The resource's own workflow does the rest. */
@WorkflowInterface
public interface StoreWorkflow {
    String TYPE = "StoreManagementCenter";

    @WorkflowMethod(name = TYPE)
    SpecRevision run(EncryptedManifest manifest);
}
