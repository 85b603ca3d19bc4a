package dev.dbops.steps;

import dev.dbops.clients.HeldClients;
import dev.dbops.clients.PromisedHold;
import dev.dbops.cluster.Scope;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import org.jspecify.annotations.Nullable;

/** The parts of a handover. */
@ActivityInterface
public interface HandoverActivities {
    /** Waits for one primary and a caught-up candidate. */
    @ActivityMethod(name = "ChooseCandidate")
    Handover chooseCandidate(Scope scope, CandidateRule rule);

    /**
     * Asks for the handover, unless the primary has moved already, and holds the poolers through it.
     *
     * @param key the same for every attempt at it
     * @param mayPostpone whether to return, and not wait or fail, where the primary cannot be moved just now
     */
    @ActivityMethod(name = "HandOver")
    @Nullable
    HeldClients handOver(
            Scope scope, Handover handover, String key, @Nullable PromisedHold promise, boolean mayPostpone);

    /** Waits until a postponed handover is worth trying again. It changes nothing, so it can be cancelled. */
    @ActivityMethod(name = "AwaitNextHandoverAttempt")
    void awaitNextAttempt(Scope scope, Handover handover, String obstacle);

    /** Waits for whatever {@link #handOver} set going, such as a Job. */
    @ActivityMethod(name = "FollowHandover")
    void followHandover(Scope scope, String key);

    /** Waits until the candidate is the one primary and the followers follow it. */
    @ActivityMethod(name = "AwaitHandover")
    void awaitHandover(Scope scope, Handover handover);

    /** Removes whatever the engine needed for it, such as a Job. */
    @ActivityMethod(name = "CleanUpHandover")
    void cleanUpHandover(Scope scope);
}
