package dev.dbops.fleet;

import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** Runs one ordinary operation for each cluster, as a child. */
@WorkflowInterface
public interface FleetWorkflow {
    String TYPE = "Fleet";

    /** Without a checkpoint, as when started by a schedule, it first selects its clusters. */
    @WorkflowMethod(name = TYPE)
    FleetProgress run(FleetRequest request, @Nullable Checkpoint from);
}
