package dev.dbops.plan;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Versions;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.Restored;
import dev.dbops.temporal.Stubs;
import dev.dbops.undo.Change;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Gives steps and planners access to the running operation. Each context has a deadline for the Temporal activities that it starts. */
public interface StepContext {
    OperationRequest request();

    default ClusterRef cluster() {
        return request().target().ref();
    }

    <A> A activities(Class<A> type);

    /** Calls a read-only activity, trying it as a local activity first, which saves two round trips to Temporal. */
    default <A, R> R read(Class<A> type, Function<A, R> call) {
        return Stubs.localFirst(type, call, () -> call.apply(activities(type)));
    }

    /** Reads the cluster's current state from Kubernetes and from the database. */
    Cluster observe();

    /** Returns the cluster state that was read last, however old. Use it only for facts that do not change. */
    Cluster lastSeen();

    /** Returns the cluster's state when this operation first planned. Relative changes, such as adding two replicas, use it so as not to apply twice. */
    Cluster before(Cluster now);

    /** Returns the codes of the risks that the user accepts, such as data-loss, from --accept and the cluster's dbops.dev/accept annotation. */
    List<String> accepted();

    /** Returns the common activity arguments (cluster, component, time limit) for a wait of at most --member-timeout. */
    default Scope scope(String component) {
        return scope(component, request().options().memberTimeout());
    }

    Scope scope(String component, Duration atMost);

    /** Returns activity arguments whose time limit is the rest of --timeout, for a long wait such as a new replica's initial sync. */
    default Scope scopeUntilDeadline(String component) {
        return scope(component, timeLeft());
    }

    Duration timeLeft();

    default boolean outOfTime() {
        return timeLeft().isZero();
    }

    /** Returns a context with a new deadline, for work that --timeout must not cut short. Later steps keep the original deadline. */
    StepContext withOwnDeadline(Duration time);

    /** Returns a context whose activities are labelled with the given summary in Temporal's web UI. */
    StepContext named(String summary);

    /** Returns a context for repairing members that an earlier change broke. In that context, a pod that never became Ready counts as down. */
    StepContext repairing();

    boolean cancelled();

    /** Runs the work to its end, even if the operation is cancelled meanwhile. */
    default void uninterrupted(Runnable work) {
        Workflow.newDetachedCancellationScope(work).run();
    }

    /** Runs extra steps that were not in the plan, as for a rollback. Refuses steps that would lose data. Extra steps are never rolled back. */
    void runSteps(Plan plan);

    /** Runs long work without counting it against --timeout. Fails afterwards if the cluster has changed in a way that affects the plan. */
    <T> T pauseFor(Supplier<T> work);

    /** Runs long work without counting it against --timeout, whatever happens to the cluster meanwhile. */
    <T> T untimed(Supplier<T> work);

    /** Makes any later wait for an approval or a window fail once {@code alarm}, which runs beside each wait, returns a reason. */
    void failPausesWhen(Supplier<String> alarm);

    /** Declares in planning that the operation also changes another cluster: the requester needs the same verb there, and any approval it demands. */
    void involve(ClusterRef other);

    /** Runs the work while the operation is first in its own cluster's queue and in the other's. For an operation that is not queued as a whole. */
    <T> T inQueuesWith(ClusterRef other, Supplier<T> work);

    /** Goes to the front of the cluster's queue, and returns the id of the running operation if that had to be terminated. */
    Optional<String> takeOverQueue();

    /** Waits for approval if --approval primary requires it. A step calls this when the member it is about to disrupt has become primary. */
    void beforeTouchingPrimary(String component);

    /** Fails if the database has lost data. A step calls this after restarted members have come back. */
    void checkData(String component);

    /** Registers a result of the current step, such as a new image, that dbops verifies again before the operation may succeed. */
    void expect(Postcondition postcondition);

    /** Refuses the operation unless its requester also has this RBAC verb on the database. For a need that shows only in planning. */
    void requireRight(String verb);

    /** Requires the component to be healthy when the operation ends, except for members that were unhealthy when the plan was made. */
    void expectServing(String component);

    /** Returns the major.minor database version found in each component's new container image, by component name. */
    Map<String, Versions.Series> imageSeries();

    /** Adds a note to the status, which shows it when the step ends. */
    void warn(String warning);

    /** Adds a note that the status shows at once, for a step that goes on for long. */
    void warnNow(String warning);

    /** Reports how long the current step kept clients paused in PgBouncer. */
    void reportStall(Duration stall);

    /** Adds the result of a restore or a drill to the operation's status. */
    void reportRestored(Restored restored);

    /** Adds a change to the "not rolled back" list in the operation's status. */
    void reportLeftover(String leftover);

    /** Records a change that cannot be rolled back. The status lists the change only if the operation fails or is cancelled. */
    void reportIrreversible(String change);

    /** Records what the current step changed, so that {@code dbops undo} can reverse it later. */
    void recordChange(Change change);
}
