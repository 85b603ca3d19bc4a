package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.FEWER_ROUND_TRIPS;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterActivities;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.manifest.ManifestClaim;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Options;
import dev.dbops.operation.Phase;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Plan;
import dev.dbops.queue.QueueActivities;
import dev.dbops.queue.QueueActivities.Place;
import dev.dbops.queue.QueueTicket;
import dev.dbops.time.Deadline;
import dev.dbops.time.Durations;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What comes before the first change: the check, the window, the queue and the approval. A run that waits for a person or a time keeps no place in the queue. */
final class Admission {
    private static final Duration LEAST_TIME_TO_CHECK = Duration.ofMinutes(1);
    private static final Duration PASSING_STATE_LIMIT = Duration.ofMinutes(5);
    private static final Duration CHECK_STANDS_FOR = Duration.ofSeconds(5);
    private static final Duration SETTLE_LIMIT = Duration.ofMinutes(1);

    final QueueTicket ticket = new QueueTicket();
    private final Execution execution;
    private final Planning planning;
    private final OperationRequest request;
    private final Progress progress;
    private final Approvals approvals;
    private final WindowWait window;

    /** While the look of {@link #check} may stand in for one at the front of the queue. */
    private Deadline checkStands = new Deadline(Duration.ZERO);

    private @Nullable ManifestClaim claim;

    Admission(Execution execution) {
        this.execution = execution;
        this.planning = execution.planning;
        this.request = execution.request;
        this.progress = execution.progress;
        this.approvals = execution.pauses.approvals;
        this.window = execution.pauses.window;
    }

    /** Refuses a request that is malformed, comes too late or has had its run, and returns the run in which to check it. */
    ExecutionContext receive() {
        Duration pickUpWithin = request.options().pickUpWithin();
        long waited = Workflow.currentTimeMillis() - Workflow.getInfo().getRunStartedTimestampMillis();
        progress.makeSearchable();
        if (execution.requestCheck.objection() != null) {
            throw new Refusal(execution.requestCheck.objection());
        } else if (!execution.requestCheck.reset() && pickUpWithin != null && waited > pickUpWithin.toMillis()) {
            throw new Refusal(
                    "no worker took the request up within " + Durations.format(pickUpWithin) + "; submit it again");
        }
        progress.origin().requireOnTime(request.options().holds());
        progress.say("checking the request");
        String manifest = progress.origin().manifest();
        if (manifest != null && !request.options().dryRun()) {
            claim = new ManifestClaim(request.target().namespace(), manifest);
            claim.take();
        }
        return execution.planningContext(
                Durations.longer(LEAST_TIME_TO_CHECK, request.options().memberTimeout()), "check the request");
    }

    /** For a manifest, whose later applies report it. */
    void recordOutcome(Phase phase) {
        if (claim != null) {
            claim.end(phase, progress.status().refused());
        }
    }

    /** Shows the plan, and where it would wait. */
    void showPlan(ExecutionContext context) {
        Cluster cluster = context.observe();
        requireAvailable(cluster);
        Plan plan = planning.preview(cluster, context);
        progress.adopt(plan, cluster);
        window.notes(cluster).forEach(progress::warn);
        approvals.notes(plan, cluster).forEach(progress::warn);
    }

    /** Refuses bad input before queueing. What depends on the cluster's state is judged when its turn has come. */
    Cluster check(ExecutionContext context) {
        boolean alone = FEWER_ROUND_TRIPS.applies()
                && context.read(QueueActivities.class, queue -> queue.readQueue(context.cluster()))
                        .isEmpty();
        Cluster cluster = context.observe();
        checkStands = new Deadline(alone ? CHECK_STANDS_FOR : Duration.ZERO);
        cluster.select(request.target().components());
        boolean later = window.obstacle(cluster).isPresent();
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

    /** Returns at the front of the queue, approved and in its window, with the cluster as it is then. */
    Cluster awaitGoAhead(Cluster checked) {
        Cluster cluster = checked;
        while (true) {
            if (!approvals.outstandingAtStart()) { // people approve by day what is to run by night
                window.await(cluster);
            }
            boolean unchanged = awaitTurn() && !checkStands.remaining().isZero();
            checkStands = new Deadline(Duration.ZERO);
            cluster = awaitAvailability(unchanged ? cluster : looking().observe());
            if (!waitedForApproval(cluster) && window.obstacle(cluster).isEmpty()) {
                return cluster;
            }
            ticket.leave(cluster.ref());
        }
    }

    /** An operation ahead in the queue, or a repair, may make good a request that would be refused now. */
    private boolean mayChangeFirst(Cluster cluster, ExecutionContext context) {
        return planning.repairsFirst(cluster, request)
                || !context.activities(QueueActivities.class)
                        .readQueue(context.cluster())
                        .isEmpty();
    }

    /** Returns whether it met no other operation, running or terminated. */
    private boolean awaitTurn() {
        ClusterRef ref = request.target().ref();
        Place place = planning.definition.queued() ? ticket.join(ref) : new Place(null, false);
        progress.accept();
        boolean alone = place.behind() == null && !place.afterTermination();
        if (place.behind() != null) {
            progress.say("waiting behind " + place.behind());
            place = ticket.await(ref, place);
        }
        if (place.afterTermination()) {
            progress.say("the last operation was terminated; waiting for the roles to settle");
            execution
                    .planningContext(SETTLE_LIMIT.multipliedBy(2), "wait for the roles to settle")
                    .activities(ClusterActivities.class)
                    .settleAfterTermination(ref, SETTLE_LIMIT);
        }
        return alone;
    }

    private Cluster awaitAvailability(Cluster seen) {
        Cluster cluster = seen;
        Optional<String> obstacle = stateObstacle(cluster);
        Optional<Duration> limit = stateLimit(cluster);
        if (obstacle.isPresent() && limit.isPresent()) {
            progress.say("waiting: " + obstacle.get());
            execution
                    .planningContext(
                            limit.get(),
                            "wait for the cluster to allow " + request.type().verb())
                    .activities(ClusterActivities.class)
                    .awaitAvailability(cluster.ref(), planning.definition.need(), limit.get());
            cluster = looking().observe();
        }
        requireAvailable(cluster);
        return cluster;
    }

    private boolean waitedForApproval(Cluster cluster) {
        if (!approvals.outstanding()) {
            return false;
        }
        Plan plan = planning.preview(cluster, looking());
        Optional<Impact> due = approvals.dueBefore(plan, cluster, planning.repairsFirst(cluster, request));
        if (due.isPresent()) {
            ticket.leave(cluster.ref());
            progress.adopt(plan, cluster);
            approvals.awaitStart(plan, due.get());
        }
        return due.isPresent();
    }

    private ExecutionContext looking() {
        return execution.planningContext(request.options().timeout(), "look at the cluster");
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
        return Optional.ofNullable(options.waitForState())
                .or(() -> cluster.availability().passing() ? Optional.of(PASSING_STATE_LIMIT) : Optional.empty());
    }

    private void requireAvailable(Cluster cluster) {
        stateObstacle(cluster).ifPresent(obstacle -> {
            throw new Refusal("cannot " + request.summary() + ": " + obstacle);
        });
    }
}
