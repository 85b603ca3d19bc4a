package dev.dbops.managementcenter;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** How 0.1.0 and 0.2.0 stored a resource, kept so that their runs end and replay. {@link StoreWorkflow} replaces it. */
@WorkflowInterface
public interface ApplyWorkflow {
    @WorkflowMethod(name = "ApplyManagementCenter")
    SpecRevision run(CenterManifest manifest);
}
