package dev.dbops.activities;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.clients.PauseResult;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Scope;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.platform.LiveComponent;
import dev.dbops.pooler.ClientHold;
import dev.dbops.spi.CatchUp;
import dev.dbops.steps.CandidateRule;
import dev.dbops.steps.Handover;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One attempt at a switchover, with PgBouncer paused. This activity cannot be cancelled, so if the switchover cannot begin yet, the activity
 * returns and lets the workflow do the waiting.
 */
record HandoverAttempt(LiveComponent live, Scope scope, Handover handover, ClientHold hold, boolean mayPostpone) {
    /** How long to watch for a change of primary when it is unknown whether the switchover request reached the database. */
    private static final Duration WAIT_AND_SEE = Duration.ofSeconds(10);

    /** How long to wait for a lagging candidate to catch up before the switchover is postponed. */
    private static final Duration BRIEFLY = Duration.ofSeconds(3);

    /** How long to wait for a primary to reappear when the database demoted its primary and then aborted the switchover. */
    private static final Duration TIME_TO_RECOVER = Duration.ofMinutes(1);

    PauseResult make(String key) {
        Optional<Pending> obstacle;
        try {
            obstacle = prepareAndSend(key);
        } catch (RuntimeException failure) {
            throw hold.abandonAfter(failure);
        }
        if (obstacle.isEmpty()) {
            return hold.end(primary -> !primary.name().equals(handover.from().name()));
        }
        PauseResult held = hold.abandon();
        if (!mayPostpone) {
            throw new PermanentFailure("the switchover to " + handover.to().name() + " keeps failing: "
                    + Failures.cause(obstacle.get().reason()) + Failures.NEXT + "fix that, and try again");
        }
        return held.postponedBecause(obstacle.get().reason());
    }

    /** Returns the reason that the switchover is unsafe right now, or empty if it is safe or has already happened. */
    static Optional<Pending> obstacle(Component component, Handover handover) {
        if (hasMoved(component, handover)) {
            return Optional.empty();
        }
        CandidateRule chosen = new CandidateRule(handover.to().name(), List.of(), handover.maxLag());
        Optional<Pending> unsure = unsure(component);
        return unsure.isPresent() || chosen.best(component).isPresent()
                ? unsure
                : Pending.of(chosen.objections(component));
    }

    /** Returns the reason that dbops cannot be sure which member is the primary, or empty if there is clearly exactly one. */
    static Optional<Pending> unsure(Component component) {
        return Disruption.uncertainty(component)
                .or(() -> component.roleProblem().map(Pending::new))
                .or(() -> component.primary().isEmpty()
                        ? Pending.of(component.name() + " has no primary")
                        : Optional.empty());
    }
    /** Checkpoints, makes commits wait for the candidate, and goes on. These take time, so safety is checked again after each. */
    private Optional<Pending> prepareAndSend(String key) {
        LiveComponent.Snapshot snapshot = awaitSafety();
        CatchUp catchUp = live.engine().catchUp().orElse(null);
        if ((hold.wanted() || catchUp != null) && isDue(snapshot)) {
            hold.findPoolers(snapshot);
            if (catchUp != null) {
                catchUp.advance(snapshot.state(), snapshot.state().requirePod(handover.from()));
            }
            snapshot = awaitSafety();
        }
        if (catchUp == null || !isDue(snapshot)) {
            return holdAndSend(snapshot, key);
        }
        Optional<Pending> behind = unreceived(snapshot);
        if (behind.isPresent()) {
            return behind;
        }
        ComponentState state = snapshot.state();
        Runnable endSynchronous =
                catchUp.makeSynchronous(state, state.requirePod(handover.from()), state.requirePod(handover.to()));
        try {
            Optional<Pending> obstacle = holdAndSend(live.snapshot(), key);
            obstacle.ifPresent(any -> endSynchronous.run());
            return obstacle;
        } catch (PermanentFailure refusal) {
            endSynchronous.run();
            throw refusal;
        }
    }

    /** Pauses PgBouncer, and requests the switchover if the candidate then has every write. */
    private Optional<Pending> holdAndSend(LiveComponent.Snapshot before, String key) {
        boolean pausing = hold.wanted() && isDue(before);
        Optional<String> notPaused = pausing ? hold.tryToBegin(!mayPostpone) : Optional.empty();
        if (notPaused.isPresent()) {
            return Pending.of(notPaused.get());
        }
        LiveComponent.Snapshot snapshot = pausing ? live.snapshot() : before;
        Optional<Pending> obstacle = isDue(snapshot)
                ? unreceived(snapshot).or(() -> send(snapshot, key))
                : obstacle(snapshot.component(), handover);
        if (obstacle.isEmpty()) {
            live.engine().promoter().followHandover(snapshot.state(), key, scope.limit());
        }
        return obstacle;
    }

    /** Returns what the candidate lacks of the writes that the primary had at the snapshot, after giving it a few seconds. */
    private Optional<Pending> unreceived(LiveComponent.Snapshot snapshot) {
        ComponentState state = snapshot.state();
        boolean hasAll = snapshot.component()
                .member(handover.to().name())
                .map(Member::lag)
                .filter(lag -> lag.amount() == 0)
                .isPresent();
        return live.engine()
                .catchUp()
                .filter(any -> !hasAll)
                .flatMap(it -> it.awaitReceived(
                        state,
                        state.requirePod(handover.from()),
                        state.requirePod(handover.to()),
                        scope.accepts(HazardCode.UNCHECKED)));
    }

    private boolean isDue(LiveComponent.Snapshot snapshot) {
        return !hasMoved(snapshot.component(), handover)
                && obstacle(snapshot.component(), handover).isEmpty();
    }

    /** Waits until the switchover is safe, or should be postponed. A retry never postpones, since the first attempt's switchover may be under way. */
    private LiveComponent.Snapshot awaitSafety() {
        Duration start = Heartbeat.spent();
        return live.await("it to be safe to switch over to " + handover.to().name(), scope.limit(), snapshot -> {
            if (Heartbeat.isRetry()
                    && !live.engine().promoter().handsOverOncePerKey()
                    && Heartbeat.spent().compareTo(WAIT_AND_SEE) < 0
                    && !hasMoved(snapshot.component(), handover)) {
                return Finding.notYet("an earlier switchover request may still take effect");
            }
            boolean postpone = mayPostpone
                    && !Heartbeat.isRetry()
                    && Heartbeat.spent().minus(start).compareTo(BRIEFLY) >= 0;
            return postpone
                    ? Finding.found(snapshot)
                    : Finding.unless(obstacle(snapshot.component(), handover), snapshot);
        });
    }

    /** Requests the switchover. Returns the error if the request failed and the primary did not move, or empty otherwise. */
    private Optional<Pending> send(LiveComponent.Snapshot snapshot, String key) {
        try {
            live.engine().promoter().handOver(snapshot.state(), handover, key, scope.limit());
            return Optional.empty();
        } catch (PermanentFailure refusal) {
            hold.end(anyPrimary -> true);
            Duration time = Durations.shorter(TIME_TO_RECOVER, scope.limit());
            String meanwhile = "the database has refused the switchover, and has no primary";
            Component after = watch(time, meanwhile, now -> now.primary().isPresent());
            if (!hasMoved(after, handover)) {
                throw refusal;
            }
            return Optional.empty();
        } catch (RuntimeException fault) {
            boolean repeatAtOnce = live.engine().promoter().handsOverOncePerKey()
                    && Heartbeat.info().getAttempt() < Handover.ATTEMPTS;
            if (!Faults.isTransient(fault) || repeatAtOnce) {
                throw fault;
            }
            return awaitEffectDespite(fault, snapshot, key);
        }
    }

    private Optional<Pending> awaitEffectDespite(RuntimeException fault, LiveComponent.Snapshot snapshot, String key) {
        live.engine().promoter().followHandover(snapshot.state(), key, scope.limit());
        String meanwhile = Faults.describe(fault) + "; the request may still take effect";
        Component after = watch(WAIT_AND_SEE, meanwhile, now -> hasMoved(now, handover));
        if (hasMoved(after, handover)) {
            return Optional.empty();
        } else if (unsure(after).isPresent()) {
            throw fault; // a switchover may be under way; Temporal's retry waits for one clear primary
        }
        return Pending.of(Faults.describe(fault));
    }

    /** Returns the component once it meets the condition, or when the time is up. */
    private Component watch(Duration time, String meanwhile, Predicate<Component> awaited) {
        Duration until = Heartbeat.spent().plus(time);
        Duration limit = Heartbeat.spentInAll().plus(time).plus(scope.limit());
        return live.await("the outcome of the switchover", limit, snapshot -> {
            boolean done =
                    awaited.test(snapshot.component()) || Heartbeat.spent().compareTo(until) >= 0;
            return done ? Finding.found(snapshot.component()) : Finding.notYet(meanwhile);
        });
    }

    private static boolean hasMoved(Component component, Handover handover) {
        return component.primary().isPresent()
                && !component.primary().get().name().equals(handover.from().name());
    }
}
