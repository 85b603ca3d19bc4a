package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.FEWER_ROUND_TRIPS;
import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.lifecycle.ExecutionContext.Purpose;
import dev.dbops.manifest.ManifestClaim;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Origin;
import dev.dbops.operation.Phase;
import dev.dbops.operation.Rights;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Plan;
import dev.dbops.queue.QueueActivities;
import dev.dbops.queue.QueueActivities.Place;
import dev.dbops.queue.QueueTicket;
import dev.dbops.time.Deadline;
import dev.dbops.time.Durations;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes an operation through what precedes its first change: validation, maintenance window, the cluster's queue and approval. */
final class Admission {
    private static final Duration MIN_CHECK_TIME = Duration.ofMinutes(1);
    private static final Duration TRANSIENT_STATE_LIMIT = Duration.ofMinutes(5);
    private static final Duration SNAPSHOT_REUSE = Duration.ofSeconds(5);
    private static final Duration SETTLE_LIMIT = Duration.ofMinutes(1);

    final QueueTicket ticket = new QueueTicket();
    private final Execution execution;
    private final Planning planning;
    private final OperationRequest request;
    private final Progress progress;
    private final Approvals approvals;
    private final WindowWait window;
    private final RequestCheck requestCheck;

    /** The cluster state read by {@link #check} may be reused until this deadline, which saves reading Kubernetes twice. */
    private Deadline snapshotExpiry = new Deadline(Duration.ZERO);

    private @Nullable ManifestClaim claim;

    Admission(Execution execution) {
        this.execution = execution;
        this.planning = execution.planning;
        this.request = execution.request;
        this.progress = execution.progress;
        this.approvals = execution.pauses.approvals;
        this.window = execution.pauses.window;
        window.defer(request.startsOutsideWindows());
        this.requestCheck = SAFE_BY_DEFAULT.applies()
                ? Workflow.sideEffect(RequestCheck.class, this::validate)
                : new RequestCheck(null, false);
    }

    /** Refuses a request that is invalid, that reached a worker too late, or whose file 'dbops apply' already ran. Returns a context for planning. */
    ExecutionContext receive() {
        Duration pickUpWithin = request.options().pickUpWithin();
        long waited = Workflow.currentTimeMillis() - Workflow.getInfo().getRunStartedTimestampMillis();
        progress.makeSearchable();
        progress.origin = Origin.ofThisRun().verify(!request.options().dryRun());
        if (requestCheck.objection() != null) {
            throw new Refusal(requestCheck.objection());
        } else if (!requestCheck.reset() && pickUpWithin != null && waited > pickUpWithin.toMillis()) {
            throw new Refusal(
                    "no worker picked up the request within " + Durations.format(pickUpWithin) + "; submit it again");
        }
        progress.origin.requireOnTime(request.options().holds());
        // A fleet's operations start one after another, so only the first of them is on time.
        if (!requestCheck.reset() && progress.origin.fleet() == null && REFUSES_HARM.applies()) {
            window.requireStartNotMissed();
        }
        progress.origin.authorize(Rights.toRun(request, false));
        progress.say("checking the request");
        String manifest = progress.origin.manifest();
        if (manifest != null && !request.options().dryRun()) {
            claim = new ManifestClaim(request.target().namespace(), manifest);
            claim.take();
        }
        Duration limit = Durations.longer(MIN_CHECK_TIME, request.options().memberTimeout());
        return execution.context(Purpose.PLANNING, limit, "check the request");
    }

    /** If 'dbops apply' submitted the operation from a file, stores the result, so that applying the file again reports it instead of rerunning. */
    void recordOutcome(Phase phase) {
        if (claim != null) {
            claim.end(phase, progress.refused);
        }
    }

    /** Publishes a dry run's plan, with notes on any maintenance window or approval that a real run would wait for. */
    void showPlan(ExecutionContext context) {
        Cluster cluster = context.observe();
        adoptRules(cluster);
        requireAvailable(cluster);
        Plan plan = planning.preview(cluster, context);
        progress.adopt(plan, cluster);
        window.notes(cluster).forEach(progress::warn);
        approvals.notes(plan, cluster).forEach(progress::warn);
    }

    /** Refuses bad input before the operation joins the cluster's queue. Checks of the cluster's state are repeated when its turn comes. */
    Cluster check(ExecutionContext context) {
        boolean alone = FEWER_ROUND_TRIPS.applies()
                && context.read(QueueActivities.class, queue -> queue.readQueue(context.cluster()))
                        .isEmpty();
        Cluster cluster = context.observe();
        snapshotExpiry = new Deadline(alone ? SNAPSHOT_REUSE : Duration.ZERO);
        cluster.select(request.target().components());
        adoptRules(cluster);
        boolean later = window.nextHold(cluster).isPresent();
        if (stateObstacle(cluster).isEmpty()) {
            try {
                planning.plan(cluster, context);
            } catch (RuntimeException failure) {
                if (!Failures.isRefusal(failure) || !mayChangeFirst(cluster, context)) {
                    throw failure;
                }
                progress.dropPlan();
            }
        } else if (!later && stateLimit(cluster).isEmpty() && !mayChangeFirst(cluster, context)) {
            requireAvailable(cluster);
        }
        return cluster;
    }

    /** Waits until the operation is approved, in its maintenance window and first in the cluster's queue. Returns the cluster's state. */
    Cluster awaitGoAhead(Cluster checked) {
        Cluster cluster = checked;
        while (true) {
            if (!approvals
                    .outstandingAtStart()) { // get approval first, so that users can approve before the window opens
                window.await(cluster);
            }
            boolean unchanged = awaitTurn() && !snapshotExpiry.remaining().isZero();
            snapshotExpiry = new Deadline(Duration.ZERO);
            cluster = awaitAvailability(unchanged ? cluster : observing().observe());
            adoptRules(cluster);
            if (!waitedForApproval(cluster) && window.nextHold(cluster).isEmpty()) {
                authorizeAgain();
                return cluster;
            }
            ticket.leave(cluster.ref());
        }
    }

    /** Takes in what the cluster's annotations demand: an approval, or a permission to replace its maintenance window. */
    private void adoptRules(Cluster cluster) {
        approvals.demand(cluster);
        if (!progress.hasWindow && !cluster.windows().isEmpty()) {
            progress.hasWindow = true;
            progress.origin.authorize(Rights.toRun(request, true));
        }
    }

    void involve(ClusterRef other, ExecutionContext context) {
        progress.origin.authorize(List.of(Rights.on(other, request.type().verb())));
        approvals.demand(other, context.activities(ClusterActivities.class).approvalPoints(other));
    }

    /** Checks the requester once more before the first change. They may have lost a permission during a wait, or the run may have been reset. */
    private void authorizeAgain() {
        if (progress.origin.attestation() != null) {
            progress.origin.verify(true).authorize(Rights.toRun(request, progress.hasWindow));
        }
    }

    /** Returns whether the cluster may change before this operation plans: another one is queued, or a half-done rolling update needs repair. */
    private boolean mayChangeFirst(Cluster cluster, ExecutionContext context) {
        QueueActivities queue = context.activities(QueueActivities.class);
        return planning.repairsFirst(cluster, request)
                || !queue.readQueue(context.cluster()).isEmpty();
    }

    /** Waits until this operation is first in the cluster's queue. Returns true if it was first at once, and the previous one was not terminated. */
    private boolean awaitTurn() {
        ClusterRef ref = request.target().ref();
        Place place = planning.definition.queued() ? ticket.join(ref) : new Place(null, false);
        progress.accepted = true;
        awaitFront(ticket, ref, place);
        return place.behind() == null && !place.afterTermination();
    }

    void awaitFront(QueueTicket ticket, ClusterRef ref, Place joinedAt) {
        Place place = joinedAt;
        if (place.behind() != null) {
            progress.say("waiting behind " + place.behind());
            place = ticket.await(ref, place);
        }
        if (place.afterTermination()) {
            progress.say("the previous operation was terminated; waiting for the primary and replica roles to settle");
            clusters(SETTLE_LIMIT.multipliedBy(2), "wait for the roles to settle")
                    .settleAfterTermination(ref, SETTLE_LIMIT);
        }
    }

    private Cluster awaitAvailability(Cluster seen) {
        Cluster cluster = seen;
        Optional<String> obstacle = stateObstacle(cluster);
        Optional<Duration> limit = stateLimit(cluster);
        if (obstacle.isPresent() && limit.isPresent()) {
            progress.say("waiting: " + obstacle.get());
            String summary = "wait for the cluster to allow " + request.type().verb();
            clusters(limit.get(), summary).awaitAvailability(cluster.ref(), planning.definition.need(), limit.get());
            cluster = observing().observe();
        }
        requireAvailable(cluster);
        return cluster;
    }

    private boolean waitedForApproval(Cluster cluster) {
        if (!approvals.outstanding()) {
            return false;
        }
        Plan plan = planning.preview(cluster, observing());
        Optional<Impact> due = approvals.dueBefore(plan, cluster, planning.repairsFirst(cluster, request));
        if (due.isPresent()) {
            ticket.leave(cluster.ref());
            progress.adopt(plan, cluster);
            approvals.awaitStart(plan, due.get());
        }
        return due.isPresent();
    }

    private ClusterActivities clusters(Duration limit, String summary) {
        return execution.context(Purpose.PLANNING, limit, summary).activities(ClusterActivities.class);
    }

    private ExecutionContext observing() {
        return execution.context(Purpose.PLANNING, request.options().timeout(), "read the cluster's state");
    }

    private Optional<String> stateObstacle(Cluster cluster) {
        return cluster.availability().obstacleTo(planning.definition.need());
    }

    private Optional<Duration> stateLimit(Cluster cluster) {
        Options options = request.options();
        if (cluster.availability().held()) {
            return Optional.of(
                    Durations.longer(options.timeout(), requireNonNullElse(options.waitForState(), Duration.ZERO)));
        }
        Duration byDefault = cluster.availability().passing() ? TRANSIENT_STATE_LIMIT : null;
        return Optional.ofNullable(options.waitForState() != null ? options.waitForState() : byDefault);
    }

    private void requireAvailable(Cluster cluster) {
        stateObstacle(cluster).ifPresent(obstacle -> {
            throw new Refusal("cannot " + request.summary() + ": " + obstacle);
        });
    }

    /**
     * The result of validating the request. It is recorded as a Temporal side effect, so that a replay gets the same result even under a later
     * dbops release that validates more strictly.
     *
     * @param objection the reason for refusing the request, or null if the request is valid
     * @param reset whether someone reset the Temporal workflow; a reset workflow is never refused for starting late
     */
    record RequestCheck(@Nullable String objection, boolean reset) {}

    private RequestCheck validate() {
        boolean reset = !Workflow.getInfo().getRunId().equals(Workflow.getInfo().getOriginalExecutionRunId());
        try {
            request.validate();
            return new RequestCheck(null, reset);
        } catch (Refusal refusal) {
            return new RequestCheck(refusal.getMessage(), reset);
        }
    }
}
