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
    /** Runs until the resource is deleted. {@code waiting} carries a deadline across continue-as-new. */
    @WorkflowMethod(name = "ManagementCenter")
    void run(CenterRef center, @Nullable Waiting waiting);

    /** Requests a reconciliation. Any number of signals during one pass cause one more pass. */
    @SignalMethod
    void wake();

    /** The status since the latest signal, or null while that reconciliation is in progress. */
    @QueryMethod
    @Nullable
    Shown status();

    record Shown(CenterReport report, String externalAddresses) {}

    /** A wait, and the phase that the resource shows until its deadline. */
    record Waiting(SpecRevision revision, CenterPhase phase, Instant deadline) {}
}
