package dev.dbops.manifest;

import dev.dbops.operation.Phase;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Reads and writes the Kubernetes Leases that record which manifests (operations requested in a file) have already run. */
@ActivityInterface
public interface ManifestActivities {
    @ActivityMethod(name = "FindManifestRun")
    @Nullable
    ManifestRun findManifestRun(String namespace, String id);

    /** Records the start or end of a manifest (an operation requested in a file), unless another workflow ran it. Returns the stored record. */
    @ActivityMethod(name = "RecordManifestRun")
    ManifestRun recordManifestRun(String namespace, ManifestRun run);

    /**
     * Records the one time that a manifest (an operation requested in a file) ran. The fields are stored in Kubernetes, so do not rename them.
     *
     * @param id the operation's id, derived from the manifest's namespace and name
     * @param digest the hash of the request
     * @param runId the workflow's first Temporal run id, which a workflow reset does not change
     * @param phase how the operation ended; null while it runs, and for ever if it was terminated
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
