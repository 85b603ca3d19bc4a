package dev.dbops.steps;

import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;
import static java.util.Objects.requireNonNullElse;

import dev.dbops.clients.PauseResult;
import dev.dbops.clients.PoolerForecast;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Scope;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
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
 * The step that performs a switchover. Once sent to the database, a switchover is completed even if the operation is cancelled,
 * and is never rolled back.
 *
 * @param requested whether the user asked for the switchover, rather than another step needing it
 */
public record MovePrimary(String component, CandidateRule rule, boolean requested) implements Step {

    private static final Duration OVERTIME = Duration.ofMinutes(1);

    public static MovePrimary to(String component, String member) {
        return new MovePrimary(component, new CandidateRule(member, List.of(), Member.CAUGHT_UP_BYTES), false);
    }

    public static MovePrimary awayFrom(String component, List<String> members) {
        return new MovePrimary(component, new CandidateRule(null, members, Member.CAUGHT_UP_BYTES), false);
    }

    /**
     * Plans a switchover to the first member (ordinal 0) before all members stop. If members start in order, that member comes up
     * alone and becomes primary, so it must have the latest data. If the switchover is impossible, the stop still goes ahead, and
     * the plan shows a note.
     */
    public static Plan toFirstMember(Component component) {
        List<Member> members = component.members();
        boolean ordered =
                component.hasRoles() && !component.hasFixedRoles() && component.has(Workload.Trait.STOPS_IN_ORDER);
        if (!ordered || members.size() < 2 || members.get(0).leads()) {
            return Plan.EMPTY;
        }
        Member first = members.get(0);
        MovePrimary move = to(component.name(), first.name());
        Optional<String> obstacle = component
                .database()
                .limitation(Limitation.NO_HANDOVER)
                .or(component::roleProblem)
                .or(() -> Disruption.uncertainty(component).map(Pending::reason));
        if (obstacle.isEmpty() && first.replicating() && first.ineligible() == null) {
            return Plan.of(move);
        }
        String note = "the primary is not moved to " + first.name() + ", which stops last and starts first: ";
        String why = obstacle.orElseGet(() -> move.rule().objections(component));
        return Plan.EMPTY.note(note + why, "primary-stays", component.name());
    }

    @Override
    public Label label() {
        String from = rule.avoided().isEmpty() ? "" : " from " + Names.list(rule.avoided());
        String to = requireNonNullElse(rule.wanted(), "the best replica");
        return Label.of("switch " + component + " over" + from + " to " + to, "switch-over", component, rule);
    }

    @Override
    public Impact impact(Cluster cluster) {
        Impact impact = Impact.primaryOf(component);
        return cluster.component(component).primary().filter(rule::satisfiedBy).isPresent()
                ? impact
                : impact.with(new Disturbance.Switchover(component));
    }

    @Override
    public Outcome run(StepContext context) {
        Handover handover =
                context.activities(HandoverActivities.class).chooseCandidate(context.scope(component), rule);
        if (requested) {
            context.expect(new Postcondition.IsPrimary(component, handover.to().name()));
            context.expectServing(component);
        }
        if (!handover.needed()) {
            return Outcome.skipped(handover.to().name() + " is already primary");
        }
        CancellationScope.throwCanceled();
        carryOut(context, handover);
        context.recordChange(new Change.Primary(
                component, handover.from().name(), handover.to().name()));
        noteMove(context, handover, handover.to().name());
        return Outcome.done(handover.to().name() + " is primary, followed by " + Names.list(handover.followers()));
    }

    /** Performs the switchover, with retries. Cancellation takes effect only between attempts, so that no switchover is interrupted halfway. */
    private void carryOut(StepContext context, Handover handover) {
        String key = Workflow.randomUUID().toString();
        try {
            for (int attempt = 1; ; attempt++) {
                Optional<Pending> postponed = attempt(context, handover, key, attempt < Handover.ATTEMPTS);
                if (postponed.isEmpty()) {
                    break;
                }
                String why = postponed.get().reason();
                context.activities(HandoverActivities.class).awaitNextAttempt(context.scope(component), handover, why);
                CancellationScope.throwCanceled();
            }
        } catch (ActivityFailure | CanceledFailure failure) {
            context.uninterrupted(() -> {
                cleanUp(context);
                noteAnyMove(context, handover);
            });
            throw failure;
        }
        context.uninterrupted(() -> cleanUp(context));
    }

    /** Makes one attempt at the switchover. Returns the reason that it was postponed, or empty if it succeeded. */
    private Optional<Pending> attempt(StepContext context, Handover handover, String key, boolean mayPostpone) {
        AtomicReference<Pending> postponed = new AtomicReference<>();
        context.uninterrupted(() -> {
            if (SAFE_BY_DEFAULT.applies()) {
                postponed.set(
                        handOverToTheEnd(context, handover, key, mayPostpone).orElse(null));
            } else {
                context.activities(HandoverActivities.class)
                        .handOver(context.scope(component), handover, key, null, false);
                awaitOutcome(context, handover);
            }
        });
        return Optional.ofNullable(postponed.get());
    }

    /** Switches over and waits for the new primary. If the user's timeout expires while there is no primary, keeps waiting for extra time. */
    private Optional<Pending> handOverToTheEnd(
            StepContext context, Handover handover, String key, boolean mayPostpone) {
        try {
            PauseResult held = context.activities(HandoverActivities.class)
                    .handOver(
                            context.scope(component), handover, key, PoolerForecast.promiseFor(component), mayPostpone);
            PauseResult.report(held, context);
            if (held != null && held.postponed() != null) {
                return Pending.of(held.postponed());
            }
            awaitHandover(context, context.scope(component), handover);
        } catch (ActivityFailure failure) {
            StepContext overtime = context.withOwnDeadline(Handover.TIME_TO_FINISH);
            boolean late = context.outOfTime();
            Optional<PodId> primary = primary(overtime);
            if (LostPlace.caused(failure)
                    || primary.equals(Optional.of(handover.from()))
                    || (primary.isPresent() && !late)) {
                throw failure;
            }
            overtime.activities(HandoverActivities.class).followHandover(overtime.scopeUntilDeadline(component), key);
            Duration limit =
                    Durations.longer(OVERTIME, overtime.scope(component).limit());
            awaitHandover(overtime, overtime.scope(component, limit), handover);
        }
        return Optional.empty();
    }

    private static void awaitHandover(StepContext context, Scope scope, Handover handover) {
        Optional.ofNullable(context.activities(HandoverActivities.class).awaitHandover(scope, handover))
                .ifPresent(context::warn);
    }

    private Optional<PodId> primary(StepContext context) {
        return context.observe().component(component).primary().map(Member::pod);
    }

    /** Waits for the switchover to finish. Only operations started by dbops 0.1.0 use this method. */
    private void awaitOutcome(StepContext context, Handover handover) {
        Consumer<StepContext> await = within -> awaitHandover(within, within.scope(component), handover);
        try {
            await.accept(context);
        } catch (ActivityFailure failure) {
            // The next operation must not start while the roles are changing, even if this one has timed out.
            if (!context.outOfTime() || primary(context).equals(Optional.of(handover.from()))) {
                throw failure;
            }
            await.accept(context.withOwnDeadline(OVERTIME));
        }
    }

    /** Reports where the primary is after a failed switchover. The primary may have moved anyway, for example if the old primary failed to rejoin. */
    private void noteAnyMove(StepContext context, Handover handover) {
        try {
            Optional<String> primary = primary(context).map(PodId::name);
            if (primary.isEmpty()) {
                context.reportIrreversible(component + " has no primary after the switchover from "
                        + handover.from().name() + " to " + handover.to().name()
                        + "; see dbops describe and dbops failover");
            } else if (!primary.get().equals(handover.from().name())) {
                noteMove(context, handover, primary.get());
            }
        } catch (ActivityFailure unseen) {
            context.reportIrreversible("the primary of " + component + " may have moved; see dbops describe");
        }
    }

    private void noteMove(StepContext context, Handover handover, String primary) {
        context.reportIrreversible(
                "the primary of " + component + " moved from " + handover.from().name() + " to " + primary);
    }

    private void cleanUp(StepContext context) {
        try {
            context.activities(HandoverActivities.class).cleanUpHandover(context.scope(component));
        } catch (ActivityFailure failure) {
            context.warn("could not clean up after the switchover, so a temporary object such as a Job may remain: "
                    + Failures.message(failure));
        }
    }
}
