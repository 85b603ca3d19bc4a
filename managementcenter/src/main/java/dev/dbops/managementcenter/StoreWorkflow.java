package dev.dbops.managementcenter;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Writes a ManagementCenter to Kubernetes for a caller that can reach only Temporal. {@link ManagementCenterWorkflow} then reconciles it. */
@WorkflowInterface
public interface StoreWorkflow {
    String TYPE = "StoreManagementCenter";

    @WorkflowMethod(name = TYPE)
    SpecRevision run(EncryptedManifest manifest);
}
