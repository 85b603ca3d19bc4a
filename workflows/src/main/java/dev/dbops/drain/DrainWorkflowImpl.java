package dev.dbops.drain;

import dev.dbops.failure.Refusal;
import io.temporal.failure.ApplicationFailure;

/** Drains a node, continuing past clusters that fail. Always waits for its child operations before it ends or uncordons the node. */
public final class DrainWorkflowImpl implements DrainWorkflow {
    @Override
    public Drained run(DrainRequest request) {
        if (request == null) {
            throw ApplicationFailure.newNonRetryableFailure("the workflow was started without a request", Refusal.TYPE);
        }
        return new DrainRun(request).run();
    }
}
