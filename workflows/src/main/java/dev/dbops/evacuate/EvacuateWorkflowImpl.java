package dev.dbops.evacuate;

import dev.dbops.cluster.Availability;
import dev.dbops.definition.Descriptor;
import dev.dbops.definition.Operation;
import dev.dbops.definition.Reversal;
import dev.dbops.operation.OperationStatus;

/** The shared lifecycle, with the plan for leaving a node. */
public final class EvacuateWorkflowImpl extends Operation implements EvacuateWorkflow {
    public static final Descriptor DESCRIPTOR = new Descriptor(
            EvacuateRequest.class,
            EvacuateWorkflowImpl.class,
            Availability.Need.RUNNING,
            true,
            Reversal.none(
                    "the scheduler chooses the nodes; uncordon the node, and use dbops switchover for the primary"));

    @Override
    public OperationStatus run(EvacuateRequest request) {
        return carryOut(
                DESCRIPTOR,
                request,
                (cluster, run) -> EvacuatePlanner.plan(request, cluster, Occupancy.read(run, request.node())));
    }
}
