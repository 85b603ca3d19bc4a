package dev.dbops.fleet;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;

/** Lists the clusters that match a label selector, and changes nothing. */
@WorkflowInterface
public interface FleetTargetsWorkflow {
    String TYPE = "FleetTargets";

    @WorkflowMethod(name = TYPE)
    Targets run(Selection selection);
}
