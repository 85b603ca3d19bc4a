package dev.dbops.manifest;

import dev.dbops.operation.Phase;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Instant;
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

    /**
     * The record of a manifest's only run. This is the stored format.
     *
     * @param id of the operation, derived from the manifest's namespace and name
     * @param digest of the request
     * @param runId the first run id, which a reset does not change
     * @param phase how it ended; null while it runs, and permanently if it was terminated
     */
    record ManifestRun(
            String id,
            String digest,
            String runId,
            Instant createdAt,
            @Nullable Phase phase,
            boolean refused) {

        public ManifestRun ended(Phase phase, boolean refused) {
            return new ManifestRun(id, digest, runId, createdAt, phase, refused);
        }
    }
}
