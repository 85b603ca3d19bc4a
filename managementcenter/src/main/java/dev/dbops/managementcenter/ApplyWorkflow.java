package dev.dbops.managementcenter;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** How dbops 0.1.0 and 0.2.0 wrote a ManagementCenter to Kubernetes. Kept only so that their histories replay; see {@link StoreWorkflow}. */
@WorkflowInterface
public interface ApplyWorkflow {
    @WorkflowMethod(name = "ApplyManagementCenter")
    SpecRevision run(CenterManifest manifest);
}
