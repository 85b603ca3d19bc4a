package dev.dbops.migrate;

import static java.util.Objects.requireNonNull;

import dev.dbops.clients.PauseResult;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.time.Durations;
import dev.dbops.undo.Change;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** Moves the clients. An attempt that has begun is seen through, and one that cannot finish within the hold leaves them where they were. */
record CutOver(MigrationSteps steps) implements Step {
    private static final int ATTEMPTS = 4;
    private static final Duration FIRST_DELAY = Duration.ofSeconds(5);
    private static final Duration LEAST_TIME = Duration.ofMinutes(5);

    @Override
    public Label label() {
        List<String> services = steps.readiness.services();
        return Label.of(
                "cut over to " + to().name() + ": fence " + from().name() + ", move "
                        + (services.size() == 1 ? "Service " : "Services ") + Names.list(services)
                        + ", and replicate back",
                "cut-over",
                to().name(),
                services);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.primaryOf(steps.readiness.component());
    }

    @Override
    public Outcome run(StepContext context) {
        steps.keepNewCluster(context);
        for (int attempt = 1; ; attempt++) {
            context.beforeTouchingPrimary(steps.readiness.component());
            steps.catchUpAfterAnyWait(context);
            Attempt made = context.inQueuesWith(to(), () -> attempt(context));
            if (made.moved()) {
                steps.nameManifests(context);
                return Outcome.done(made.message());
            } else if (attempt == ATTEMPTS) {
                throw new PermanentFailure("the cut-over was tried " + ATTEMPTS + " times, and the clients stay with "
                        + from().name() + ": " + Failures.cause(made.message()) + Failures.NEXT
                        + "fix that, or choose a quieter time, and try again");
            }
            context.warnNow("a cut-over was put off, and the clients went on with " + from().name() + ": "
                    + Failures.cause(made.message()));
            Workflow.sleep(FIRST_DELAY.multipliedBy(attempt));
        }
    }

    private record Attempt(boolean moved, String message) {}

    private Attempt attempt(StepContext step) {
        CancellationScope.throwCanceled();
        StepContext context = step.withOwnDeadline(Durations.longer(
                LEAST_TIME, step.request().options().memberTimeout().multipliedBy(2)));
        MigrationActivities activities = context.activities(MigrationActivities.class);
        String component = steps.readiness.component();
        AtomicReference<Attempt> made = new AtomicReference<>();
        context.uninterrupted(() -> {
            PauseResult held = activities.cutOver(context.scope(component), steps.migration);
            PauseResult.report(held, context);
            if (held.postponed() != null) {
                made.set(new Attempt(false, held.postponed()));
                return;
            }
            context.recordChange(new Change.Clients(component, from().name(), to().name(), steps.pairing()));
            made.set(new Attempt(true, activities.confirmCutOver(steps.migration)));
        });
        return requireNonNull(made.get());
    }

    private ClusterRef from() {
        return steps.migration.from();
    }

    private ClusterRef to() {
        return steps.migration.to();
    }
}
