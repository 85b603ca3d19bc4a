package dev.dbops.starter.client;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.drain.DrainRequest;
import dev.dbops.drain.DrainWorkflow;
import dev.dbops.fleet.Checkpoint;
import dev.dbops.fleet.FleetProgress;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.fleet.FleetWorkflow;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.temporal.Request;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The status of a fleet run (one operation on many clusters) or of a node drain, as -o json prints it.
 *
 * @param namespace null for all namespaces
 * @param selector null for a drain
 * @param node null for a fleet run
 * @param progress how many of the clusters have succeeded, such as "2/5"
 */
public record FleetStatus(
        String id,
        String type,
        OperationType operation,
        @Nullable String namespace,
        @Nullable String selector,
        @Nullable String node,
        Phase phase,
        String progress,
        String message,
        List<Row> clusters,
        String server,
        @Nullable String requestedBy,
        @Nullable String reason,
        Instant createdAt,
        boolean requesterVerified) {

    /**
     * The status of the operation on one cluster.
     *
     * @param id the operation's id; null until the operation starts
     */
    public record Row(
            String namespace, String cluster, @Nullable String id, Phase phase, String message) {
        public String name() {
            return namespace + "/" + cluster;
        }

        public boolean underWay() {
            return id != null && !phase.ended();
        }
    }

    /** Builds the status of a fleet run or a drain. {@code live} holds the statuses of the running operations, by cluster index. */
    public static FleetStatus of(
            String id, Request request, Checkpoint from, FleetProgress progress, Map<Integer, OperationStatus> live) {
        List<Row> rows = new ArrayList<>();
        for (ClusterRef cluster : from.targets().clusters()) {
            rows.add(row(cluster, id, rows.size(), progress, live.get(rows.size())));
        }
        FleetRequest fleet = request instanceof FleetRequest each ? each : null;
        Options options = fleet != null ? fleet.operation().options() : ((DrainRequest) request).options();
        return new FleetStatus(
                id,
                fleet != null ? FleetWorkflow.TYPE : DrainWorkflow.TYPE,
                fleet != null ? fleet.operation().type() : OperationType.EVACUATE,
                fleet != null ? fleet.selection().namespace() : null,
                fleet != null ? fleet.selection().selector() : null,
                request instanceof DrainRequest drain ? drain.node() : null,
                progress.phase(),
                progress.succeeded() + "/" + rows.size(),
                progress.message(),
                rows,
                from.targets().server(),
                from.origin().requestedBy(),
                options.reason(),
                from.createdAt(),
                progress.requesterVerified());
    }

    public Exit exit() {
        return Exit.of(phase, clusters.isEmpty() && server.isEmpty());
    }

    private static Row row(
            ClusterRef ref, String fleetId, int index, FleetProgress progress, @Nullable OperationStatus live) {
        if (index >= progress.started()) {
            return new Row(ref.namespace(), ref.name(), null, Phase.PENDING, "untouched");
        }
        String id = FleetProgress.operationId(fleetId, index);
        for (var failed : progress.casualties()) {
            if (failed.index() == index) {
                String message = failed.message().isEmpty() ? "see 'dbops status " + id + "'" : failed.message();
                return new Row(ref.namespace(), ref.name(), id, failed.phase(), message);
            }
        }
        Phase phase = live != null ? live.phase() : progress.running().contains(index) ? Phase.RUNNING : Phase.SUCCEED;
        return new Row(
                ref.namespace(), ref.name(), id, phase, live == null || phase == Phase.SUCCEED ? "" : live.message());
    }
}
