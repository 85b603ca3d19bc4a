package dev.dbops.starter.client;

import static java.util.stream.Collectors.toMap;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.drain.DrainRequest;
import dev.dbops.drain.DrainWorkflow;
import dev.dbops.fleet.Checkpoint;
import dev.dbops.fleet.FleetRequest;
import dev.dbops.fleet.FleetWorkflow;
import dev.dbops.fleet.Tally;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Phase;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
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

    /** The operations that are under way lend their own words, where they are given. */
    public static FleetStatus of(
            String id, FleetRequest request, Checkpoint from, Tally tally, Map<Integer, OperationStatus> live) {
        List<Row> rows = rows(id, from, tally, live);
        return new FleetStatus(
                id,
                FleetWorkflow.TYPE,
                request.operation().type(),
                request.selection().namespace(),
                request.selection().selector(),
                null,
                tally.phase(),
                tally.succeeded() + "/" + rows.size(),
                tally.message(),
                rows,
                from.targets().server(),
                from.origin().requestedBy(),
                request.operation().options().reason(),
                from.createdAt());
    }

    static FleetStatus of(
            String id, DrainRequest request, Checkpoint from, Tally tally, Map<Integer, OperationStatus> live) {
        List<Row> rows = rows(id, from, tally, live);
        return new FleetStatus(
                id,
                DrainWorkflow.TYPE,
                OperationType.EVACUATE,
                null,
                null,
                request.node(),
                tally.phase(),
                tally.succeeded() + "/" + rows.size(),
                tally.message(),
                rows,
                from.targets().server(),
                from.origin().requestedBy(),
                request.options().reason(),
                from.createdAt());
    }

    private static List<Row> rows(String id, Checkpoint from, Tally tally, Map<Integer, OperationStatus> live) {
        List<ClusterRef> clusters = from.targets().clusters();
        Map<Integer, Tally.Casualty> lost =
                tally.casualties().stream().collect(toMap(Tally.Casualty::index, Function.identity()));
        return IntStream.range(0, clusters.size())
                .mapToObj(index -> row(
                        clusters.get(index),
                        index < tally.started() ? Tally.operationId(id, index) : null,
                        tally.running().contains(index),
                        lost.get(index),
                        live.get(index)))
                .toList();
    }

    public Exit exit() {
        return switch (phase) {
            case FAILED -> clusters.isEmpty() && server.isEmpty() ? Exit.REFUSED : Exit.FAILED;
            case CANCELLED -> Exit.CANCELLED;
            default -> Exit.OK;
        };
    }

    private static Row row(
            ClusterRef ref,
            @Nullable String id,
            boolean running,
            Tally.@Nullable Casualty lost,
            @Nullable OperationStatus live) {
        if (id == null) {
            return new Row(ref.namespace(), ref.name(), null, Phase.PENDING, "untouched");
        } else if (lost != null) {
            return new Row(
                    ref.namespace(),
                    ref.name(),
                    id,
                    lost.phase(),
                    lost.message().isEmpty() ? "see 'dbops status " + id + "'" : lost.message());
        } else if (live != null) {
            return new Row(
                    ref.namespace(), ref.name(), id, live.phase(), live.phase() == Phase.SUCCEED ? "" : live.message());
        }
        return new Row(ref.namespace(), ref.name(), id, running ? Phase.RUNNING : Phase.SUCCEED, "");
    }
}
