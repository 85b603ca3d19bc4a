package dev.dbops.fleet;

import dev.dbops.operation.Options;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.operation.StatusPage;
import dev.dbops.temporal.Payloads;
import io.temporal.api.common.v1.Payload;
import io.temporal.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The progress of a fleet run, as stored in its memo. Clusters start in order and are identified by index. One that has
 * started and is not listed has succeeded, so the size does not grow with the fleet.
 *
 * @param soaked whether the canaries have passed
 */
public record FleetProgress(
        Phase phase,
        String message,
        int started,
        List<Integer> running,
        List<FailedCluster> casualties,
        boolean soaked) {
    public static final FleetProgress NOT_BEGUN =
            new FleetProgress(Phase.PENDING, "waiting for a worker", 0, List.of(), List.of(), false);

    private static final String KEY = "fleet";

    /**
     * A cluster that failed, or whose operation was cancelled.
     *
     * @param message empty for all but the first few; the operation's own status has it
     */
    public record FailedCluster(int index, Phase phase, String message) {}

    public static Optional<FleetProgress> read(Map<String, Payload> memo) {
        return Payloads.fromMemo(memo, KEY, FleetProgress.class);
    }

    /** The id of the operation on one cluster. */
    public static String operationId(String fleetId, int index) {
        return fleetId + "." + (index + 1);
    }

    public FleetProgress in(Phase phase, String message) {
        return new FleetProgress(phase, message, started, running, casualties, soaked);
    }

    public int succeeded() {
        return started - running.size() - casualties.size();
    }

    /** Writes the progress to the memo and the web UI. Call it from workflow code. */
    public FleetProgress publish(int clusters, Origin origin, Options options) {
        Workflow.upsertMemo(Map.of(KEY, this));
        String text = StatusPage.escape(message) + "\n\n" + StatusPage.escape(origin.whoAndWhy(null, options.reason()));
        Workflow.setCurrentDetails("**" + phase + "** " + succeeded() + "/" + clusters + ": " + text);
        return this;
    }
}
