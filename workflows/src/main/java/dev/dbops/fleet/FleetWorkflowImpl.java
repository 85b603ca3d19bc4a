package dev.dbops.fleet;

import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.operation.Options;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Runs 'dbops fleet'. After selecting the clusters it continues-as-new with the list as input, which the CLI can read even if no worker is up. */
public final class FleetWorkflowImpl implements FleetWorkflow {
    @Override
    public FleetProgress run(FleetRequest request, @Nullable Checkpoint from) {
        if (request == null) {
            throw ApplicationFailure.newNonRetryableFailure("the workflow was started without a request", Refusal.TYPE);
        }
        if (from != null) {
            return new FleetRun(request, from).run();
        }
        Workflow.continueAsNew(request, fixTargets(request));
        return FleetProgress.NOT_BEGUN;
    }

    private static Checkpoint fixTargets(FleetRequest request) {
        Origin origin = Origin.ofThisRun();
        Options options = request.operation().options();
        try {
            origin.requireOnTime(options.holds());
            return new Checkpoint(
                    FleetTargetsWorkflowImpl.select(request.selection()),
                    FleetProgress.NOT_BEGUN,
                    origin,
                    Instant.ofEpochMilli(Workflow.getInfo().getRunStartedTimestampMillis()));
        } catch (RuntimeException failure) {
            boolean cancelled = Failures.isCancellation(failure);
            String message = Failures.message(failure);
            Phase phase = cancelled ? Phase.CANCELLED : Phase.FAILED;
            FleetProgress.NOT_BEGUN.in(phase, message).publish(0, origin, options);
            throw cancelled
                    ? new CanceledFailure(message)
                    : ApplicationFailure.newNonRetryableFailure(message, Refusal.TYPE);
        }
    }
}
