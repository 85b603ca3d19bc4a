package dev.dbops.definition;

import dev.dbops.cluster.Availability;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationWorkflow;
import java.util.function.Function;

/**
 * Describes one type of operation, such as Restart, to the rest of dbops.
 *
 * @param need the states that a cluster may be in, such as running or stopped, for the operation to start
 * @param queued whether the operation waits its turn in the cluster's queue. If false, it may call only OutsideTheQueue activities.
 * @param inverse builds the request that undoes a finished operation of this type, or throws a Refusal
 */
public record OperationDefinition(
        Class<? extends OperationRequest> request,
        Class<? extends OperationWorkflow> workflow,
        Availability.Need need,
        boolean queued,
        Function<FinishedOperation, OperationRequest> inverse) {}
