package dev.dbops.steps;

import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PlannedPause;
import dev.dbops.cluster.Scope;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import org.jspecify.annotations.Nullable;

/** The activities of a switchover. */
@ActivityInterface
public interface HandoverActivities {
    /** Waits for one primary and a caught-up candidate. */
    @ActivityMethod(name = "ChooseCandidate")
    Handover chooseCandidate(Scope scope, CandidateRule rule);

    /**
     * Requests the switchover, unless the primary has already moved, with PgBouncer paused meanwhile.
     *
     * @param key an idempotency key, the same for every attempt
     * @param mayPostpone whether to return, instead of waiting or failing, if the primary cannot be moved right now
     */
    @ActivityMethod(name = "HandOver")
    @Nullable
    PauseResult handOver(
            Scope scope, Handover handover, String key, @Nullable PlannedPause promise, boolean mayPostpone);

    /** Waits until a postponed switchover is worth retrying. It changes nothing, so it can be cancelled. */
    @ActivityMethod(name = "AwaitNextHandoverAttempt")
    void awaitNextAttempt(Scope scope, Handover handover, String obstacle);

    /** Waits for whatever {@link #handOver} started, such as a Job. */
    @ActivityMethod(name = "FollowHandover")
    void followHandover(Scope scope, String key);

    /** Waits until the candidate is the one primary and the followers follow it. */
    @ActivityMethod(name = "AwaitHandover")
    void awaitHandover(Scope scope, Handover handover);

    /** Removes whatever the engine created for the switchover, such as a Job. */
    @ActivityMethod(name = "CleanUpHandover")
    void cleanUpHandover(Scope scope);
}
