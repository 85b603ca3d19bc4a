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
 * A fleet run or a drain as its users see it, and the output of -o json.
 *
 * @param namespace null for all
 * @param selector a fleet run's
 * @param node a drain's
 * @param progress the clusters that have succeeded, of all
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
        Instant createdAt) {

    /**
     * One cluster.
     *
     * @param id of its operation; null while it is untouched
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

    /** For a FleetRequest or a DrainRequest. {@code live} has the statuses of running operations, by the index of their cluster. */
    public static FleetStatus of(
            String id, Request request, Checkpoint from, FleetProgress tally, Map<Integer, OperationStatus> live) {
        List<Row> rows = new ArrayList<>();
        for (ClusterRef cluster : from.targets().clusters()) {
            rows.add(row(cluster, id, rows.size(), tally, live.get(rows.size())));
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
                tally.phase(),
                tally.succeeded() + "/" + rows.size(),
                tally.message(),
                rows,
                from.targets().server(),
                from.origin().requestedBy(),
                options.reason(),
                from.createdAt());
    }

    public Exit exit() {
        return switch (phase) {
            case FAILED -> clusters.isEmpty() && server.isEmpty() ? Exit.REFUSED : Exit.FAILED;
            case CANCELLED -> Exit.CANCELLED;
            default -> Exit.OK;
        };
    }

    private static Row row(
            ClusterRef ref, String fleetId, int index, FleetProgress tally, @Nullable OperationStatus live) {
        if (index >= tally.started()) {
            return new Row(ref.namespace(), ref.name(), null, Phase.PENDING, "untouched");
        }
        String id = FleetProgress.operationId(fleetId, index);
        for (var failed : tally.casualties()) {
            if (failed.index() == index) {
                String message = failed.message().isEmpty() ? "see 'dbops status " + id + "'" : failed.message();
                return new Row(ref.namespace(), ref.name(), id, failed.phase(), message);
            }
        }
        Phase phase = live != null ? live.phase() : tally.running().contains(index) ? Phase.RUNNING : Phase.SUCCEED;
        return new Row(
                ref.namespace(), ref.name(), id, phase, live == null || phase == Phase.SUCCEED ? "" : live.message());
    }
}
