package dev.dbops.failover;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Names;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Postcondition;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import io.temporal.failure.ActivityFailure;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** The steps of a failover, in order. */
final class FailoverSteps {
    private FailoverSteps() {}

    record TakeOverQueue(String component) implements Step {
        @Override
        public Label label() {
            return Label.of("go to the front of the queue", "take-over-queue");
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.primaryOf(component);
        }

        @Override
        public Outcome run(StepContext context) {
            Optional<String> terminated = context.takeOverQueue();
            terminated.ifPresent(id -> context.reportIrreversible(id + " was terminated"));
            return Outcome.done(terminated.map(id -> "terminated " + id).orElse(""));
        }
    }

    record FenceMembers(String component, Promotion promotion) implements Step {
        @Override
        public Label label() {
            return Label.of("fence " + Names.list(promotion.fenced()), "fence", component, promotion.fenced());
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.primaryOf(component);
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(FailoverActivities.class).fence(context.scope(component), promotion);
            return Outcome.done("stopped, and cannot start again");
        }

        @Override
        public void undo(StepContext context) {
            for (String member : context.activities(FailoverActivities.class).undoFences(context.scope(component))) {
                context.reportLeftover(member + " stays fenced; see dbops failover --rejoin");
            }
        }
    }

    /** Once the decision is committed, the promotion is seen through even if the operation is cancelled or times out. */
    record Promote(String component, Promotion promotion, List<Hazard> hazards) implements Step {
        @Override
        public Label label() {
            return Label.of(
                    "promote " + promotion.candidate().name(),
                    "promote",
                    component,
                    promotion.candidate().name());
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.primaryOf(component)
                    .with(hazards.stream()
                            .map(hazard -> new Disturbance.Harm(component, hazard))
                            .toArray(Disturbance[]::new));
        }

        @Override
        public Outcome run(StepContext context) {
            AtomicReference<String> primary = new AtomicReference<>();
            context.uninterrupted(() -> primary.set(promote(context.withOwnDeadline(
                    context.request().options().memberTimeout().multipliedBy(2)))));
            return Outcome.done(primary.get() + " is primary");
        }

        private String promote(StepContext context) {
            FailoverActivities failovers = context.activities(FailoverActivities.class);
            failovers.commit(context.scope(component), promotion);
            try {
                String primary = failovers.promote(context.scope(component), promotion);
                context.reportIrreversible(primary + " is now the primary of " + component);
                context.expect(new Postcondition.IsPrimary(component, primary));
                return primary;
            } catch (ActivityFailure failure) {
                context.reportIrreversible("the primary of " + component + " may have changed; see dbops describe");
                throw failure;
            }
        }
    }

    record AwaitFollowers(String component, Promotion promotion) implements Step.Passive {
        @Override
        public Label label() {
            return Label.of(
                    "wait until the new primary takes writes"
                            + (promotion.followers().isEmpty() ? "" : ", and the other survivors follow it"),
                    "await-followers",
                    component);
        }

        @Override
        public Outcome run(StepContext context) {
            List<String> survivors = Stream.concat(
                            Stream.of(promotion.candidate().name()), promotion.followers().stream())
                    .toList();
            context.activities(FailoverActivities.class)
                    .awaitFollowers(context.scope(component), survivors)
                    .forEach(context::warn);
            return Outcome.done(promotion.fenced().isEmpty() ? "" : "still fenced: " + Names.list(promotion.fenced()));
        }
    }
}
