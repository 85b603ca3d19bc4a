package dev.dbops.definition;

import dev.dbops.cluster.Availability;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationWorkflow;
import java.util.function.Function;

/**
 * Describes one type of operation to the rest of dbops.
 *
 * @param need the states of a cluster from which it may begin
 * @param queued whether it must have the cluster to itself. If not, it may call only activities marked OutsideTheQueue.
 * @param inverse makes the request that undoes a finished one, or refuses
 */
public record OperationDefinition(
        Class<? extends OperationRequest> request,
        Class<? extends OperationWorkflow> workflow,
        Availability.Need need,
        boolean queued,
        Function<FinishedOperation, OperationRequest> inverse) {}
