package dev.dbops.fleet;

import static dev.dbops.temporal.VersionMarker.FLEET_IN_BATCHES;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.identity.Canceller;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.temporal.Stubs;
import dev.dbops.time.Durations;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Runs an operation on the canary clusters, checks their health, then does the rest. Always waits for its child workflows before ending. */
final class FleetRun {
    /** The history length at which to continue-as-new. Temporal suggests 4,096 events; this leaves room for running children to finish. */
    private static final int LONG_HISTORY = 3000;

    private static final Duration CALL_LIMIT = Duration.ofMinutes(2);

    private final FleetRequest request;
    private final FleetPolicy pace;
    private final Checkpoint from;
    private final List<ClusterRef> clusters;
    private final Children children;
    private final FleetApproval approval;
    private final RequestSize requestSize;
    private final boolean inBatches;
    private boolean soaked;

    FleetRun(FleetRequest request, Checkpoint from, FleetApproval approval) {
        this.approval = approval;
        this.request = request;
        this.pace = request.pace();
        this.from = from;
        this.clusters = from.targets().clusters();
        this.children = new Children(request::operationFor, from, approval);
        this.requestSize = RequestSize.of(request.operation());
        this.inBatches =
                Math.min(pace.atATime(), clusters.size()) > requestSize.perTask() && FLEET_IN_BATCHES.applies();
        this.soaked = from.tally().soaked() || pace.canary() == 0;
    }

    FleetProgress run() {
        try {
            if (!soaked) {
                rollTo(Math.min(pace.canary(), clusters.size()), 0);
                soak();
            }
            rollTo(clusters.size(), pace.maxFailures());
            if (!children.failures().isEmpty()) {
                throw new PermanentFailure("finished, but the operation failed on some clusters");
            }
            return end(Phase.SUCCEED, "done");
        } catch (RuntimeException failure) {
            if (Failures.isCancellation(failure)) {
                awaitRunning(Phase.CANCELLING, "the running operations are rolling back");
                throw new CanceledFailure(end(Phase.CANCELLED, "cancelled").message());
            }
            halt(Failures.message(failure));
            throw ApplicationFailure.newNonRetryableFailure(
                    end(Phase.FAILED, Failures.message(failure)).message(), PermanentFailure.TYPE);
        }
    }

    private void rollTo(int end, int tolerated) {
        while (children.started() < end || !children.running().isEmpty()) {
            CancellationScope.throwCanceled();
            boolean longHistory = isLong();
            if (longHistory && children.running().isEmpty()) {
                FleetProgress progress = children.progress(Phase.RUNNING, "rolling out", soaked);
                Workflow.continueAsNew(
                        request,
                        new Checkpoint(
                                from.targets(),
                                progress,
                                from.origin(),
                                from.createdAt(),
                                from.confirmed(),
                                approval.approver()));
            }
            int due = longHistory
                    ? 0
                    : Math.min(pace.atATime() - children.running().size(), end - children.started());
            int batch = inBatches
                    ? Math.min(due, Math.min(requestSize.perTask(), requestSize.perRun() - startedInThisRun()))
                    : due;
            for (int i = 0; i < batch; i++) {
                children.startNext();
            }
            publish(Phase.RUNNING, soaked ? "rolling out" : "running on the canary clusters");
            if (batch < due) {
                children.awaitStarted();
            } else {
                children.awaitAny();
            }
            requireAtMost(tolerated);
        }
    }

    /**
     * Returns whether to continue-as-new, which waits for all running child workflows. With large requests, Temporal's suggestion to do so is
     * ignored until --parallel children have started, so that the requested parallelism is still reached.
     */
    private boolean isLong() {
        boolean suggested = Workflow.getInfo().isContinueAsNewSuggested();
        int started = startedInThisRun();
        boolean large =
                inBatches ? started >= requestSize.perRun() || (suggested && started >= pace.atATime()) : suggested;
        return large || Workflow.getInfo().getHistoryLength() > LONG_HISTORY;
    }

    private int startedInThisRun() {
        return children.started() - from.tally().started();
    }

    private void soak() {
        if (!pace.soak().isZero()) {
            publish(Phase.RUNNING, "letting the canaries soak for " + Durations.format(pace.soak()));
            Workflow.sleep(pace.soak());
        }
        for (int index = 0; index < children.started(); index++) {
            Optional<String> problem = checkCanary(clusters.get(index));
            if (problem.isPresent()) {
                children.recordFailure(
                        index, Phase.FAILED, "its operation succeeded, but after the soak: " + problem.get());
            }
            requireAtMost(0);
        }
        soaked = true;
    }
    /** Returns what is wrong with a canary cluster after the --soak time, or empty if it is healthy. A cluster that cannot be read fails. */
    private Optional<String> checkCanary(ClusterRef ref) {
        Cluster canary;
        try {
            ClusterActivities activities = Stubs.of(ClusterActivities.class, "check the canary " + ref, CALL_LIMIT);
            canary = SAFE_BY_DEFAULT.applies() ? activities.survey(ref, false) : activities.observe(ref);
        } catch (ActivityFailure unreadable) {
            CancellationScope.throwCanceled();
            return Optional.of(Failures.message(unreadable));
        }
        OperationType type = request.operation().type();
        List<String> named = request.operation().target().components();
        boolean stopped = canary.components().stream()
                .filter(component -> named.isEmpty() || named.contains(component.name()))
                .allMatch(each -> each.members().isEmpty() && each.replicas() == 0);
        if (type == OperationType.STOP) {
            return stopped ? Optional.empty() : Optional.of("the cluster was stopped, but is running again");
        } else if (stopped && type != OperationType.SCALE) {
            return Optional.of("the cluster has no members");
        }
        return canary.components().stream()
                .flatMap(component -> component.problem().stream())
                .findFirst();
    }

    private void requireAtMost(int tolerated) {
        List<FleetProgress.FailedCluster> failures = children.failures();
        if (failures.size() > tolerated) {
            throw new PermanentFailure("halted at " + (soaked ? "" : "the canary ")
                    + clusters.get(failures.get(tolerated).index()));
        }
    }

    /** Stops 'dbops fleet' early. Running operations may finish; pending ones are cancelled, or they might start in next week's maintenance window. */
    private void halt(String why) {
        if (!children.running().isEmpty()) {
            publish(Phase.RUNNING, why);
            try {
                Stubs.of(FleetActivities.class, "cancel what has not begun", CALL_LIMIT)
                        .cancelPending(children.runningIds());
            } catch (ActivityFailure failure) {
                Workflow.getLogger(FleetRun.class)
                        .warn(
                                "Could not cancel the waiting operations, so they may still start; stop them with 'dbops cancel': {}",
                                Failures.message(failure));
            }
            awaitRunning(Phase.RUNNING, why + "; waiting for the running operations to finish");
        }
    }

    private void awaitRunning(Phase phase, String message) {
        while (!children.running().isEmpty()) {
            publish(phase, message);
            Workflow.newDetachedCancellationScope(children::awaitAny).run();
        }
    }

    private FleetProgress end(Phase phase, String how) {
        FleetProgress progress = children.progress(phase, how, soaked);
        long cancelled = progress.casualties().stream()
                .filter(each -> each.phase() == Phase.CANCELLED)
                .count();
        long failed = progress.casualties().size() - cancelled;
        String counts = progress.succeeded() + " succeeded, " + failed + " failed, "
                + (cancelled == 0 ? "" : cancelled + " cancelled, ");
        return publish(
                phase,
                how + ": " + counts + (clusters.size() - progress.started()) + " untouched"
                        + Canceller.suffix(CancellationScope.current()));
    }

    private FleetProgress publish(Phase phase, String message) {
        Options options = request.operation().options();
        return children.progress(phase, message, soaked).publish(clusters.size(), from.origin(), options);
    }
}
