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
     * The one run that an operation of a manifest gets. This is the stored format.
     *
     * @param id of the operation, which the manifest's namespace and name make
     * @param digest of the request
     * @param runId the run's first, so that it is still the same run after a reset
     * @param phase how it ended; null while it runs, and for good if it was terminated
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
