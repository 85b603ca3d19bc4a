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

/** Workflow code that lets a manifest run only once. The record is written before any change, so a termination cannot lose it. */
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

    /** Refuses if another run came first. */
    public void take() {
        ManifestRun first = record(own, "record the manifest");
        if (!first.runId().equals(own.runId())) {
            throw new Refusal(own.id() + " was applied before, at " + Times.format(first.createdAt())
                    + ", and does not run again; rename it to run it again");
        }
    }

    /** Never fails: a record with no end still keeps the manifest from running again. */
    public void end(Phase phase, boolean refused) {
        try {
            record(own.ended(phase, refused), "record how the manifest ended");
        } catch (ActivityFailure failure) {
            Workflow.getLogger(ManifestClaim.class)
                    .warn("Could not record how the manifest ended: {}", Failures.message(failure));
        }
    }

    private ManifestRun record(ManifestRun run, String summary) {
        return Stubs.of(ManifestActivities.class, summary, LIMIT).recordManifestRun(namespace, run);
    }
}
