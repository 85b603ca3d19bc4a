package dev.dbops.steps;

import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.cluster.Scope;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import org.jspecify.annotations.Nullable;

/** The Temporal activities that perform a switchover. */
@ActivityInterface
public interface HandoverActivities {
    /** Waits until there is exactly one primary and a caught-up candidate, and returns both. */
    @ActivityMethod(name = "ChooseCandidate")
    Handover chooseCandidate(Scope scope, CandidateRule rule);

    /**
     * Asks the database to switch over, unless the primary has already moved. PgBouncer is paused during the switchover.
     *
     * @param key an idempotency key, the same for every attempt
     * @param mayPostpone if true and the primary cannot be moved right now, return so that the workflow can retry later
     */
    @ActivityMethod(name = "HandOver")
    @Nullable
    PauseResult handOver(
            Scope scope, Handover handover, String key, @Nullable PlannedPause promise, boolean mayPostpone);

    /** Waits until a postponed switchover is worth retrying. This activity changes nothing, so it is safe to cancel. */
    @ActivityMethod(name = "AwaitNextHandoverAttempt")
    void awaitNextAttempt(Scope scope, Handover handover, String obstacle);

    /** Waits for the work that {@link #handOver} started, such as a switchover Job, to finish. */
    @ActivityMethod(name = "FollowHandover")
    void followHandover(Scope scope, String key);

    /** Waits until the candidate is the only primary, and the expected replicas replicate from it. Returns what could not be checked, if anything. */
    @ActivityMethod(name = "AwaitHandover")
    @Nullable
    String awaitHandover(Scope scope, Handover handover);

    /** Deletes any temporary objects that were created for the switchover, such as a Job. */
    @ActivityMethod(name = "CleanUpHandover")
    void cleanUpHandover(Scope scope);
}
