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
 * The progress of 'dbops fleet' across its clusters, as stored in the Temporal memo. Clusters start in order and are identified by index. Only
 * running and failed clusters are listed, so that the memo stays small.
 *
 * @param soaked whether the canary clusters have passed their health check
 * @param requesterVerified whether Kubernetes authenticated the requester
 */
public record FleetProgress(
        Phase phase,
        String message,
        int started,
        List<Integer> running,
        List<FailedCluster> casualties,
        boolean soaked,
        boolean requesterVerified) {
    public static final FleetProgress NOT_BEGUN =
            new FleetProgress(Phase.PENDING, "waiting for a worker", 0, List.of(), List.of(), false);

    private static final String KEY = "fleet";

    public FleetProgress(
            Phase phase,
            String message,
            int started,
            List<Integer> running,
            List<FailedCluster> casualties,
            boolean soaked) {
        this(phase, message, started, running, casualties, soaked, false);
    }

    /**
     * A cluster whose operation failed or was cancelled.
     *
     * @param message the error; empty for all but the first few failures, to save space. The operation's own status always has the error.
     */
    public record FailedCluster(int index, Phase phase, String message) {}

    public static Optional<FleetProgress> read(Map<String, Payload> memo) {
        return Payloads.fromMemo(memo, KEY, FleetProgress.class);
    }

    /** Returns the workflow id of the child operation on the cluster at the given index: the parent's id, a dot, and a number from 1. */
    public static String operationId(String fleetId, int index) {
        return fleetId + "." + (index + 1);
    }

    public FleetProgress in(Phase phase, String message) {
        return new FleetProgress(phase, message, started, running, casualties, soaked, requesterVerified);
    }

    public int succeeded() {
        return started - running.size() - casualties.size();
    }

    /** Writes this progress to the workflow's memo and to Temporal's web UI. Only workflow code may call this method. */
    public FleetProgress publish(int clusters, Origin origin, Options options) {
        boolean verified = origin.attestation() != null;
        FleetProgress published = new FleetProgress(phase, message, started, running, casualties, soaked, verified);
        Workflow.upsertMemo(Map.of(KEY, published));
        String text = StatusPage.escape(message) + "\n\n"
                + StatusPage.escape(origin.whoAndWhy(verified, null, options.reason()));
        Workflow.setCurrentDetails("**" + phase + "** " + succeeded() + "/" + clusters + ": " + text);
        return published;
    }
}
