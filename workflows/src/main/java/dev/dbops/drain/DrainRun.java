package dev.dbops.drain;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.fleet.Checkpoint;
import dev.dbops.fleet.Children;
import dev.dbops.fleet.FleetApproval;
import dev.dbops.fleet.FleetProgress;
import dev.dbops.fleet.Targets;
import dev.dbops.hold.Holds;
import dev.dbops.hold.Window;
import dev.dbops.identity.Canceller;
import dev.dbops.identity.Permission;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.operation.Rights;
import dev.dbops.temporal.Stubs;
import dev.dbops.time.Times;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Cordons one node, moves each cluster's members off it, and publishes the progress. */
final class DrainRun {
    private static final Duration CALL_LIMIT = Duration.ofMinutes(5);

    private final DrainRequest request;
    private final String node;
    private final String id = Workflow.getInfo().getWorkflowId();
    private Targets targets = new Targets("", List.of());
    private final FleetApproval approval;
    private Origin origin = Origin.ofThisRun().withAttestation(null);
    private Children children;
    private boolean cordoning;

    DrainRun(DrainRequest request, FleetApproval approval) {
        this.approval = approval;
        this.request = request;
        this.node = request.node();
        this.children = children(request::operationFor, targets, 0);
    }

    Drained run() {
        try {
            requireValid();
            origin = Origin.ofThisRun().verify(!request.options().dryRun());
            origin.authorize(List.of(request.cordonPermission()));
            Targets found = nodes("find the databases").clustersOn(node);
            if (request.options().dryRun()) {
                return new Drained(found, publish(Phase.SUCCEED, "dry run: nothing was changed"));
            }
            awaitStartTime();
            authorize(found);
            boolean refusesHarm = REFUSES_HARM.applies();
            if (refusesHarm) {
                movePrimariesFirst();
            }
            cordon();
            moveClusters("moving the databases off " + node);
            requireEmpty();
            if (refusesHarm) {
                requireNoUnmanagedPod();
            }
            if (!nodes("release " + node).release(node, id, false)) {
                throw new PermanentFailure(
                        "someone has uncordoned the node, so members can return to it; drain it again");
            }
            String message = node + " is cordoned, and runs no database that dbops recognises; run 'kubectl drain "
                    + node + "' to move its other pods";
            return new Drained(targets, publish(Phase.SUCCEED, message));
        } catch (RuntimeException failure) {
            throw abandon(failure);
        }
    }

    /** Refuses an invalid request. Runs as a Temporal side effect, so that stricter validation in a later dbops release cannot break replay. */
    private void requireValid() {
        String objection = Workflow.sideEffect(String.class, () -> {
            try {
                request.validate();
                return "";
            } catch (Refusal refusal) {
                return refusal.getMessage();
            }
        });
        if (!objection.isEmpty()) {
            throw new Refusal(objection);
        }
    }

    /** Refuses, before the node is cordoned, a drain whose requester may not move one of the clusters that were found on it. */
    private void authorize(Targets found) {
        List<Permission> needed = new ArrayList<>(List.of(request.cordonPermission()));
        found.clusters().forEach(cluster -> needed.addAll(Rights.toRun(request.operationFor(cluster), false)));
        origin.authorize(needed);
    }

    /** Sleeps until --at or the maintenance window. Rechecks after each sleep, because a worker outage may have outlasted the window. */
    private void awaitStartTime() {
        Holds holds = request.options().holds();
        Window window = holds.window();
        for (boolean first = true; ; first = false) {
            Instant now = Instant.ofEpochMilli(Workflow.currentTimeMillis());
            Instant earliest = holds.at() != null && holds.at().isAfter(now) ? holds.at() : now;
            Instant start =
                    window == null ? earliest : Workflow.sideEffect(Instant.class, () -> window.nextOpen(earliest));
            if (start.isAfter(now)) {
                publish(Phase.PENDING, "waiting until " + Times.format(start) + " to cordon " + node);
                Workflow.sleep(Duration.between(now, start).plusMillis(1));
            } else if (!first
                    && window == null
                    && requireNonNull(holds.at()).plus(holds.maxDelay()).isBefore(now)) {
                throw new Refusal(
                        "the start time, " + Times.format(holds.at())
                                + ", was missed by more than --max-delay during an outage of Temporal or the worker; submit it again");
            } else {
                return;
            }
        }
    }

    /** Switches primaries away before cordoning, because some operators react to a cordon by switching over without dbops' checks or approval. */
    private void movePrimariesFirst() {
        Targets first = nodes("find the primaries to move first").primariesToMoveFirst(node);
        if (first.clusters().isEmpty()) {
            return;
        }
        addOperations(request::switchoverFor, first);
        moveClusters("switching over before " + node + " is cordoned");
        List<ClusterRef> left = failed();
        if (left.isEmpty()) {
            left = nodes("check the primaries again").primariesToMoveFirst(node).clusters();
        }
        if (!left.isEmpty()) {
            throw new PermanentFailure("the primary of " + names(left) + " may still be on " + node
                    + "; the node was not cordoned, because that would make the database's operator switch over without dbops' checks;"
                    + " move the primary with 'dbops switchover', then drain the node again");
        }
    }

    /** Cordons the node, and only then lists the clusters on it, because no more pods can be scheduled there after the cordon. */
    private void cordon() {
        publish(Phase.RUNNING, "cordoning " + node);
        cordoning = true;
        nodes("cordon " + node).cordon(node, id);
        addOperations(request::operationFor, nodes("find the databases").clustersOn(node));
    }

    /** Adds a child operation for each of the given clusters. Call this only when all earlier child operations have succeeded. */
    private void addOperations(Function<ClusterRef, OperationRequest> operation, Targets more) {
        List<ClusterRef> done = targets.clusters();
        targets = new Targets(
                more.server(),
                Stream.concat(done.stream(), more.clusters().stream()).toList());
        children = children(operation, targets, done.size());
        Workflow.upsertMemo(Map.of(Drained.TARGETS, targets));
    }

    private void moveClusters(String message) {
        int all = targets.clusters().size();
        int atATime = requireNonNullElse(request.parallel(), 1);
        while (children.started() < all || !children.running().isEmpty()) {
            CancellationScope.throwCanceled();
            while (children.started() < all && children.running().size() < atATime) {
                children.startNext();
            }
            publish(Phase.RUNNING, message);
            children.awaitAny();
        }
        CancellationScope.throwCanceled();
    }

    private List<ClusterRef> failed() {
        return children.failures().stream()
                .map(each -> targets.clusters().get(each.index()))
                .toList();
    }

    private void requireEmpty() {
        List<ClusterRef> failed = failed();
        if (!failed.isEmpty()) {
            throw new PermanentFailure("could not move " + names(failed));
        }
        List<ClusterRef> arrived =
                nodes("check the node again").clustersOn(node).clusters();
        if (!arrived.isEmpty()) {
            throw new PermanentFailure(
                    "members of " + names(arrived) + " have since been scheduled on the node; drain it again");
        }
    }

    private void requireNoUnmanagedPod() {
        List<String> pods = nodes("look for other pods with data").unmanagedOn(node);
        if (!pods.isEmpty()) {
            throw new PermanentFailure(
                    "these pods are still on the node, because they have a PVC but belong to no database that dbops recognises: "
                            + Names.list(pods)
                            + "; move them yourself, or annotate them with dbops.dev/stateless=true if they hold no database");
        }
    }

    /** Ends a failed or cancelled drain: waits for its child operations, uncordons the node if cancelled, and returns the exception to throw. */
    private TemporalFailure abandon(RuntimeException failure) {
        boolean cancelled = Failures.isCancellation(failure);
        StringBuilder message = new StringBuilder(Failures.message(failure));
        Workflow.newDetachedCancellationScope(() -> {
                    while (!children.running().isEmpty()) {
                        publish(Phase.CANCELLING, "the running operations are stopping at a safe point");
                        children.awaitAny();
                    }
                    message.append(cordoning ? "; " + release(cancelled) : "");
                })
                .run();
        message.append(Canceller.suffix(CancellationScope.current()));
        publish(cancelled ? Phase.CANCELLED : Phase.FAILED, message.toString());
        return cancelled
                ? new CanceledFailure(message.toString())
                : ApplicationFailure.newNonRetryableFailure(
                        message.toString(), cordoning || children.started() > 0 ? PermanentFailure.TYPE : Refusal.TYPE);
    }

    /** Removes the drain's annotation from the node, and uncordons it if asked. Returns a message that says whether the node is still cordoned. */
    private String release(boolean uncordon) {
        try {
            return nodes("release " + node).release(node, id, uncordon)
                    ? node + " stays cordoned until you run 'kubectl uncordon " + node + "'"
                    : node + " is not cordoned now";
        } catch (ActivityFailure failure) {
            return node + " may still be cordoned (" + Failures.message(failure) + ")";
        }
    }

    private Children children(Function<ClusterRef, OperationRequest> operation, Targets targets, int done) {
        FleetProgress progress = new FleetProgress(Phase.RUNNING, "", done, List.of(), List.of(), true);
        return new Children(operation, new Checkpoint(targets, progress, origin, Instant.EPOCH), approval);
    }

    private FleetProgress publish(Phase phase, String message) {
        int clusters = targets.clusters().size();
        return children.progress(phase, message, true).publish(clusters, origin, request.options());
    }

    private static NodeActivities nodes(String summary) {
        return Stubs.of(NodeActivities.class, summary, CALL_LIMIT);
    }

    private static String names(List<ClusterRef> clusters) {
        return Names.list(clusters.stream().map(ClusterRef::toString).toList());
    }
}
