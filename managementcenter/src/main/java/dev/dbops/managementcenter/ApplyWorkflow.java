package dev.dbops.managementcenter;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** The workflow with which 0.1.0 and 0.2.0 stored a resource, kept so that their runs replay. {@link StoreWorkflow} replaces it. */
@WorkflowInterface
public interface ApplyWorkflow {
    @WorkflowMethod(name = "ApplyManagementCenter")
    SpecRevision run(CenterManifest manifest);
}
