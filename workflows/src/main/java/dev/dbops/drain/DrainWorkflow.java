package dev.dbops.drain;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Cordons a Kubernetes node and moves the database members off it. A dry run only lists the affected clusters. */
@WorkflowInterface
public interface DrainWorkflow {
    String TYPE = "Drain";

    @WorkflowMethod(name = TYPE)
    Drained run(DrainRequest request);
}
