package dev.dbops.manifest;

import dev.dbops.manifest.ManifestActivities.ManifestRun;
import dev.dbops.temporal.Stubs;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Looks up in Kubernetes whether a manifest (an operation requested in a file) has run. Also records runs by older releases, which kept no record. */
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
