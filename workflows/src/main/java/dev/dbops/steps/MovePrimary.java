package dev.dbops.steps;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.PodId;
import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.hazard.Disturbance;
import dev.dbops.lifecycle.Goal;
import dev.dbops.lifecycle.HeldClients;
import dev.dbops.lifecycle.Impact;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.PromisedHold;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;
import dev.dbops.time.Durations;
import dev.dbops.undo.Change;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * Moves the primary. A handover that has been sent is seen through, even when cancelled, and is never reversed.
 *
 * @param requested whether the move is what the user asked for, and not just a way to spare the primary
 */
public record MovePrimary(String component, Succession succession, boolean requested) implements Step {

    private static final Duration OVERTIME = Duration.ofMinutes(1);

    public static MovePrimary to(String component, String member) {
        return new MovePrimary(component, new Succession(member, List.of(), Member.CAUGHT_UP_BYTES), false);
    }

    public static MovePrimary awayFrom(String component, List<String> members) {
        return new MovePrimary(component, new Succession(null, members, Member.CAUGHT_UP_BYTES), false);
    }

    @Override
    public Label label() {
        return Label.of(
                "switch " + component + " over"
                        + (succession.avoided().isEmpty() ? "" : " from " + Names.list(succession.avoided()))
                        + " to " + requireNonNullElse(succession.wanted(), "the best replica"),
                "switch-over",
                component,
                succession);
    }

    @Override
    public Impact impact(Cluster cluster) {
        Impact impact = Impact.primaryOf(component);
        return cluster.component(component)
                        .primary()
                        .filter(succession::satisfiedBy)
                        .isPresent()
                ? impact
                : impact.with(new Disturbance.Switchover(component));
    }

    @Override
    public Outcome run(Run run) {
        Handover handover = run.activities(HandoverActivities.class).chooseCandidate(run.scope(component), succession);
        if (requested) {
            run.expect(new Goal.Leads(component, handover.to().name()));
            run.expectServing(component);
        }
        if (!handover.needed()) {
            return Outcome.skipped(handover.to().name() + " is already primary");
        }
        CancellationScope.throwCanceled();
        carryOut(run, handover);
        run.changed(new Change.Primary(
                component, handover.from().name(), handover.to().name()));
        noteMove(run, handover, handover.to().name());
        return Outcome.done(handover.to().name() + " is primary, followed by " + Names.list(handover.followers()));
    }

    /** No attempt is cut short. Between two of them nothing is in motion, and a cancellation is heard. */
    private void carryOut(Run run, Handover handover) {
        String key = Workflow.randomUUID().toString();
        try {
            for (int attempt = 1; ; attempt++) {
                Optional<String> obstacle = seeThrough(run, handover, key, attempt < Handover.ATTEMPTS);
                if (obstacle.isEmpty()) {
                    break;
                }
                run.activities(HandoverActivities.class)
                        .awaitNextAttempt(run.scope(component), handover, obstacle.get());
                CancellationScope.throwCanceled();
            }
        } catch (ActivityFailure | CanceledFailure failure) {
            run.uninterrupted(() -> {
                cleanUp(run);
                noteAnyMove(run, handover);
            });
            throw failure;
        }
        run.uninterrupted(() -> cleanUp(run));
    }

    /** Returns why the handover was postponed, if it was. */
    private Optional<String> seeThrough(Run run, Handover handover, String key, boolean mayPostpone) {
        AtomicReference<String> obstacle = new AtomicReference<>();
        run.uninterrupted(() -> {
            if (SAFE_BY_DEFAULT.applies()) {
                handOverToTheEnd(run, handover, key, mayPostpone).ifPresent(obstacle::set);
            } else {
                run.activities(HandoverActivities.class).handOver(run.scope(component), handover, key, null, false);
                awaitOutcome(run, handover);
            }
        });
        return Optional.ofNullable(obstacle.get());
    }

    /** The user's limits may end a handover that has not begun. One that has left no primary gets time of its own. */
    private Optional<String> handOverToTheEnd(Run run, Handover handover, String key, boolean mayPostpone) {
        try {
            HeldClients held = run.activities(HandoverActivities.class)
                    .handOver(run.scope(component), handover, key, PromisedHold.of(component), mayPostpone);
            HeldClients.report(held, run);
            if (held != null && held.postponed() != null) {
                return Optional.of(held.postponed());
            }
            run.activities(HandoverActivities.class).awaitHandover(run.scope(component), handover);
        } catch (ActivityFailure failure) {
            Run overtime = run.withOvertime(Handover.TIME_TO_FINISH);
            boolean late = run.outOfTime();
            Optional<PodId> primary = primary(overtime);
            if (LostPlace.caused(failure)
                    || primary.equals(Optional.of(handover.from()))
                    || (primary.isPresent() && !late)) {
                throw failure;
            }
            HandoverActivities handovers = overtime.activities(HandoverActivities.class);
            handovers.followHandover(overtime.patientScope(component), key);
            handovers.awaitHandover(
                    overtime.scope(
                            component,
                            Durations.longer(OVERTIME, overtime.scope(component).limit())),
                    handover);
        }
        return Optional.empty();
    }

    private Optional<PodId> primary(Run run) {
        return run.observe().component(component).primary().map(Member::pod);
    }

    /** For a run that 0.1.0 began. */
    private void awaitOutcome(Run run, Handover handover) {
        Consumer<Run> await =
                within -> within.activities(HandoverActivities.class).awaitHandover(within.scope(component), handover);
        try {
            await.accept(run);
        } catch (ActivityFailure failure) {
            // The queue must not pass on while the roles are in motion, just because the timeout fell here.
            if (!run.outOfTime() || primary(run).equals(Optional.of(handover.from()))) {
                throw failure;
            }
            await.accept(run.withOvertime(OVERTIME));
        }
    }

    /** A handover can fail after the primary has moved, as when the old one never rejoins. */
    private void noteAnyMove(Run run, Handover handover) {
        try {
            Optional<String> primary = primary(run).map(PodId::name);
            if (primary.isEmpty()) {
                run.changedForGood(component + " has no primary after the handover from "
                        + handover.from().name() + " to " + handover.to().name()
                        + "; see dbops describe, and promote a member by the database's own means");
            } else if (!primary.get().equals(handover.from().name())) {
                noteMove(run, handover, primary.get());
            }
        } catch (ActivityFailure unseen) {
            run.changedForGood("the primary of " + component + " may have moved; see dbops describe");
        }
    }

    private void noteMove(Run run, Handover handover, String primary) {
        run.changedForGood(
                "the primary of " + component + " moved from " + handover.from().name() + " to " + primary);
    }

    private void cleanUp(Run run) {
        try {
            run.activities(HandoverActivities.class).cleanUpHandover(run.scope(component));
        } catch (ActivityFailure failure) {
            run.warn("could not clean up after the handover: " + Failures.message(failure));
        }
    }
}
