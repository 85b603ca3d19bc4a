package dev.dbops.worker.access;

import dev.dbops.catalog.Catalog;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Statuses;
import dev.dbops.operation.Target;
import dev.dbops.undo.Undoing;

/** Checks a request's claim to be an undo. The status repeats that claim, and planners trust the former values that come with it. */
public record Undos(Runs runs) {
    /** Refuses a request with {@code options.undoes}, unless 'dbops undo' would have made the same one. */
    public void requireGenuine(OperationRequest request) {
        Undoing claim = request.options().undoes();
        if (claim == null) {
            return;
        }
        Target target = request.target();
        Refusal refusal = new Refusal(
                "this request is not the undo of " + claim.id() + "; remove options.undoes, or use 'dbops undo'");
        OperationStatus done = runs.describe(Runs.latest(claim.id()))
                .flatMap(run -> Statuses.of(run.getWorkflowExecutionInfo()))
                .filter(status -> status.namespace().equals(target.namespace())
                        // The undo of a migration is an operation on the other cluster.
                        && (status.cluster().equals(target.cluster()) || status.type() == OperationType.MIGRATE))
                .orElseThrow(() -> refusal);
        OperationRequest inverse = Catalog.of(done.type())
                .inverse()
                .apply(new FinishedOperation(done, target.components(), request.options()));
        if (!inverse.equals(request)) {
            throw refusal;
        }
    }

    /** Refuses the claim in a request that is run many times, by a fleet run or a schedule. */
    public static void requireNone(OperationRequest request) {
        if (request.options().undoes() != null) {
            throw new Refusal("a fleet run or a schedule cannot undo an operation; use 'dbops undo'");
        }
    }
}
