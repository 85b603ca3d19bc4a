package dev.dbops.manifest;

import dev.dbops.manifest.ManifestActivities.ManifestRun;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** Tells the CLI, which has no access to Kubernetes, whether a manifest (an operation requested in a file) has already run. */
@WorkflowInterface
public interface ManifestRecordWorkflow {
    String TYPE = "ManifestRecord";

    /** Returns when the manifest (an operation requested in a file) ran and how it ended, or null if it has never run. */
    @WorkflowMethod(name = TYPE)
    @Nullable
    ManifestRun run(Question question);

    /**
     * Identifies the manifest (an operation requested in a file) to look up.
     *
     * @param unrecorded a run of the manifest by an older dbops release that kept no records; if not null, it is recorded now
     */
    record Question(String namespace, String id, @Nullable ManifestRun unrecorded) {}
}
