package dev.dbops.manifest;

import dev.dbops.manifest.ManifestActivities.ManifestRun;
import dev.dbops.temporal.Stubs;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads the record of a manifest's run from Kubernetes, or writes the record for a run by an older dbops release that kept none. */
public final class ManifestRecordWorkflowImpl implements ManifestRecordWorkflow {
    private static final Duration LIMIT = Duration.ofMinutes(1);

    @Override
    public @Nullable ManifestRun run(Question question) {
        ManifestActivities records = Stubs.of(ManifestActivities.class, "read the manifest's record", LIMIT);
        return question.unrecorded() == null
                ? records.findManifestRun(question.namespace(), question.id())
                : records.recordManifestRun(question.namespace(), question.unrecorded());
    }
}
