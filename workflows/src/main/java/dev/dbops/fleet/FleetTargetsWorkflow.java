package dev.dbops.fleet;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Says which clusters a selector matches, and changes nothing. */
@WorkflowInterface
public interface FleetTargetsWorkflow {
    String TYPE = "FleetTargets";

    @WorkflowMethod(name = TYPE)
    Targets run(Selection selection);
}
