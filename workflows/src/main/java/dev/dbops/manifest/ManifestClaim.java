package dev.dbops.manifest;

import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.manifest.ManifestActivities.ManifestRun;
import dev.dbops.operation.Phase;
import dev.dbops.temporal.Stubs;
import dev.dbops.time.Times;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInfo;
import java.time.Duration;
import java.time.Instant;

/** Ensures that a manifest (an operation requested in a file) runs only once, by recording it in Kubernetes before the first change. */
public final class ManifestClaim {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final String namespace;
    private final ManifestRun own;

    public ManifestClaim(String namespace, String digest) {
        WorkflowInfo info = Workflow.getInfo();
        this.namespace = namespace;
        this.own = new ManifestRun(
                info.getWorkflowId(),
                digest,
                info.getFirstExecutionRunId(),
                Instant.ofEpochMilli(info.getRunStartedTimestampMillis()),
                null,
                false);
    }

    /** Records that this workflow is running the manifest (an operation requested in a file). Throws a Refusal if another workflow already ran it. */
    public void take() {
        ManifestRun first = record(own, "record the manifest");
        if (!first.runId().equals(own.runId())) {
            throw new Refusal(own.id() + " was applied before, at " + Times.format(first.createdAt())
                    + ", and a manifest runs only once; change the name in the manifest to run it again");
        }
    }

    /** Stores the operation's result in Kubernetes. Errors are only logged, as the record written at the start already prevents a second run. */
    public void end(Phase phase, boolean refused) {
        try {
            record(own.ended(phase, refused), "record how the manifest ended");
        } catch (ActivityFailure failure) {
            Workflow.getLogger(ManifestClaim.class)
                    .warn(
                            "Could not store this operation's result in Kubernetes; applying its file again will not rerun it, but may not show the result: {}",
                            Failures.message(failure));
        }
    }

    private ManifestRun record(ManifestRun run, String summary) {
        return Stubs.of(ManifestActivities.class, summary, LIMIT).recordManifestRun(namespace, run);
    }
}
