package dev.dbops.manifest;

import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import org.jspecify.annotations.Nullable;

/** Reads and writes the records of applied manifests. */
@ActivityInterface
public interface ManifestActivities {
    @ActivityMethod(name = "FindManifestRun")
    @Nullable
    ManifestRun findManifestRun(String namespace, String id);

    /** Stores the run, or its end, unless another run has the id. Returns the record as it is afterwards. */
    @ActivityMethod(name = "RecordManifestRun")
    ManifestRun recordManifestRun(String namespace, ManifestRun run);
}
