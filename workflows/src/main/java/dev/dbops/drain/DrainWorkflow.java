package dev.dbops.drain;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Cordons a node and moves its databases. A dry run only says which they are. */
@WorkflowInterface
public interface DrainWorkflow {
    String TYPE = "Drain";

    @WorkflowMethod(name = TYPE)
    Drained run(DrainRequest request);
}
