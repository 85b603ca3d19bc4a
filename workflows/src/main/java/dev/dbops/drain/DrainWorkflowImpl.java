package dev.dbops.drain;

import dev.dbops.failure.Refusal;
import io.temporal.failure.ApplicationFailure;

/** One cluster's failure does not stop the others. The drain never ends or uncordons while one of its operations runs. */
public final class DrainWorkflowImpl implements DrainWorkflow {
    @Override
    public Drained run(DrainRequest request) {
        if (request == null) {
            throw ApplicationFailure.newNonRetryableFailure("the workflow was started without a request", Refusal.TYPE);
        }
        return new DrainRun(request).run();
    }
}
