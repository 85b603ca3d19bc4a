package dev.dbops.managementcenter;

import io.temporal.workflow.QueryMethod;
import io.temporal.workflow.SignalMethod;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reconciles one ManagementCenter for as long as the resource exists. */
@WorkflowInterface
public interface ManagementCenterWorkflow {
    /** Runs until the ManagementCenter is deleted. {@code waiting} carries the deadline of a pending rollout or deletion across continue-as-new. */
    @WorkflowMethod(name = "ManagementCenter")
    void run(CenterRef center, @Nullable Waiting waiting);

    /** Requests a reconciliation. Signals that arrive during a reconciliation are merged into a single further one. */
    @SignalMethod
    void wake();

    /** Returns the result of the latest reconciliation, or null while one is requested or in progress. */
    @QueryMethod
    @Nullable
    Shown status();

    record Shown(CenterReport report, String externalAddresses) {}

    /** The deadline for the pod to become ready or for a deletion to finish, and the status.phase to show until then. */
    record Waiting(SpecRevision revision, CenterPhase phase, Instant deadline) {}
}
