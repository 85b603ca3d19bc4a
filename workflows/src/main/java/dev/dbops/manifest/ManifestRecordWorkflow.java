package dev.dbops.manifest;

import dev.dbops.manifest.ManifestActivities.ManifestRun;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import org.jspecify.annotations.Nullable;

/** Tells the command line, which cannot reach Kubernetes, whether a manifest has already run. */
@WorkflowInterface
public interface ManifestRecordWorkflow {
    String TYPE = "ManifestRecord";

    /** Returns null if it has not. */
    @WorkflowMethod(name = TYPE)
    @Nullable
    ManifestRun run(Question question);

    /**
     * Identifies the manifest.
     *
     * @param unrecorded a run that Temporal still has, from a release that kept no record; it is recorded now
     */
    record Question(String namespace, String id, @Nullable ManifestRun unrecorded) {}
}
