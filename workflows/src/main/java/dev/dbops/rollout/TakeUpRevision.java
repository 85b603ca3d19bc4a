package dev.dbops.rollout;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.Failures;
import dev.dbops.failure.LostPlace;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.RestartMembers;
import io.temporal.failure.ActivityFailure;
import java.time.Duration;

/**
 * Restarts members onto the new revision. dbops did not change the template, so if one does not come back it says what to revert.
 *
 * @param stuck whether they never came up on the revision that they have
 */
record TakeUpRevision(RestartMembers restart, NewRevision revision, boolean stuck) implements Step {
    @Override
    public Label label() {
        return restart.label();
    }

    @Override
    public Impact impact(Cluster cluster) {
        return restart.impact(cluster);
    }

    @Override
    public Outcome run(StepContext context) {
        try {
            return restart.run(stuck ? context.repairing() : context);
        } catch (ActivityFailure failure) {
            if (Failures.isCancellation(failure) || LostPlace.caused(failure) || !hasCasualty(context)) {
                throw failure;
            }
            throw new PermanentFailure(
                    Failures.message(failure) + ". The rollout has halted. If revision " + revision.name()
                            + " is at fault, revert it in the source (" + String.join("; ", revision.differences())
                            + ") and deploy; the next rollout then repairs the member");
        }
    }

    private boolean hasCasualty(StepContext context) {
        return context
                .withOwnDeadline(Duration.ofMinutes(1))
                .observe()
                .component(revision.component())
                .members()
                .stream()
                .anyMatch(member -> !member.outdated() && !member.replicating());
    }
}
