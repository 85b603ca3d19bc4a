package dev.dbops.plan;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Versions;
import dev.dbops.operation.OperationRequest;
import dev.dbops.temporal.Stubs;
import dev.dbops.undo.Change;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** What a step or a planner may ask of the running operation. Each context has a deadline for the activities that it starts. */
public interface StepContext {
    OperationRequest request();

    default ClusterRef cluster() {
        return request().target().ref();
    }

    <A> A activities(Class<A> type);

    /** Tries a read as a local activity first, which saves two round trips to Temporal. */
    default <A, R> R read(Class<A> type, Function<A, R> call) {
        return Stubs.localFirst(type, call, () -> call.apply(activities(type)));
    }

    /** Takes a new snapshot. */
    Cluster observe();

    /** The last snapshot, however old, for facts that do not change. */
    Cluster lastSeen();

    /** The cluster before this run changed it. A relative scale counts from there, so that starting over does not scale twice. */
    Cluster before(Cluster now);

    /** The hazard codes that the request or the cluster's annotation accepts. */
    List<String> accepted();

    /** The arguments of an activity that waits for one member, up to the member timeout. */
    default Scope scope(String component) {
        return scope(component, request().options().memberTimeout());
    }

    Scope scope(String component, Duration atMost);

    /** For a wait that may use all the time that is left, such as a new member's first copy. */
    default Scope scopeUntilDeadline(String component) {
        return scope(component, timeLeft());
    }

    Duration timeLeft();

    default boolean outOfTime() {
        return timeLeft().isZero();
    }

    /** For work that the operation's timeout must not cut short. Later steps gain no time by it. */
    StepContext withOwnDeadline(Duration time);

    /** Sets the summary that the web UI shows beside each activity. */
    StepContext named(String summary);

    /** A context for repairing members that an earlier change broke: a pod that never became Ready counts as down. */
    StepContext repairing();

    boolean cancelled();

    /** Runs work that a cancellation must not cut short. */
    default void uninterrupted(Runnable work) {
        Workflow.newDetachedCancellationScope(work).run();
    }

    /** Runs steps that the plan did not list, as a rollback does, unless they would lose data. They are not rolled back themselves. */
    void runSteps(Plan plan);

    /** Stops the timeout's clock during long work, and fails afterwards if the cluster has changed in a way that affects the plan. */
    <T> T pauseFor(Supplier<T> work);

    /** For a step that finds the primary where the plan did not expect it: waits for any approval that this needs. */
    void beforeTouchingPrimary(String component);

    /** Fails if the database has lost data. For a step that has just seen members return. */
    void checkData(String component);

    /** Adds what the step has achieved to the postconditions, which must hold until the operation ends. */
    void expect(Postcondition postcondition);

    /** Expects the component to be healthy at the end, except for members that were unhealthy when the plan was made. */
    void expectServing(String component);

    /** By component, the release series found in the image that it is being given. */
    Map<String, Versions.Series> imageSeries();

    void warn(String warning);

    /** Reports how long the present step kept clients waiting. */
    void reportStall(Duration stall);

    /** Reports something that was changed and not rolled back. */
    void reportLeftover(String leftover);

    /** Reports a change that is never rolled back. It is listed only if the operation does not succeed. */
    void reportIrreversible(String change);

    /** Records what the step changed, for {@code dbops undo}. */
    void recordChange(Change change);
}
