package dev.dbops.fleet;

import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Approver;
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
    private final FleetApproval approval = new FleetApproval();

    @Override
    public void approve(@Nullable Approver approver) {
        approval.receive(approver);
    }

    @Override
    public FleetProgress run(FleetRequest request, @Nullable Checkpoint from) {
        if (request == null) {
            throw ApplicationFailure.newNonRetryableFailure("the workflow was started without a request", Refusal.TYPE);
        }
        Checkpoint checked = admit(request, from);
        if (from != null) {
            approval.receive(approval.approver() == null ? from.approver() : approval.approver());
            return new FleetRun(request, checked, approval).run();
        }
        Workflow.continueAsNew(request, checked);
        return FleetProgress.NOT_BEGUN;
    }

    /** Verifies the requester, and selects the clusters unless {@code from} lists them. Each cluster's operation checks its own permissions. */
    private static Checkpoint admit(FleetRequest request, @Nullable Checkpoint from) {
        Origin claimed = from == null ? Origin.ofThisRun() : from.origin();
        if (Workflow.getInfo().getContinuedExecutionRunId().isEmpty()) {
            // The attestation signs the input, so only the memo can hold it.
            claimed = claimed.withAttestation(Origin.ofThisRun().attestation());
        }
        Origin origin = claimed.withAttestation(null);
        Options options = request.operation().options();
        try {
            origin = claimed.verify(!options.dryRun());
            if (from != null) {
                return from.withOrigin(origin);
            }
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
            (from == null ? FleetProgress.NOT_BEGUN : from.tally())
                    .in(phase, message)
                    .publish(from == null ? 0 : from.targets().clusters().size(), origin, options);
            throw cancelled
                    ? new CanceledFailure(message)
                    : ApplicationFailure.newNonRetryableFailure(message, Refusal.TYPE);
        }
    }
}
