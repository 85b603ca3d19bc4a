package dev.dbops.migrate;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Names;
import dev.dbops.copy.CreateCopy;
import dev.dbops.copy.KeepCopy;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.time.Deadline;
import io.temporal.failure.ActivityFailure;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The steps that lead up to a cut-over, and what they pass on to it. */
final class MigrationSteps {
    /** The limit of a step whose length depends on the size of the database. Such a step does not count against --timeout. */
    private static final Duration LONGEST = Duration.ofDays(7);

    /** Materialized views that were refreshed longer ago than this are refreshed again before the cut-over. */
    private static final Duration FRESH_FOR = Duration.ofSeconds(2);

    final Migration migration;
    final MigrationActivities.Readiness readiness;
    private final @Nullable CreateCopy create;
    private final String from;
    private final String to;
    private @Nullable String pairing;
    private @Nullable Deadline warm;

    /** The ConfigMap with the manifests of the cluster that dbops created, once that is kept. */
    private @Nullable String manifests;

    /** {@code create} is null if the user has deployed the new cluster. */
    MigrationSteps(Migration migration, MigrationActivities.Readiness readiness, @Nullable CreateCopy create) {
        this.create = create;
        this.migration = migration;
        this.readiness = readiness;
        this.from = migration.from().name();
        this.to = migration.to().name();
    }

    Plan create() {
        Label label = Label.of("give " + to + " the settings that ALTER SYSTEM has set on " + from, "carry-settings");
        return create == null
                ? Plan.EMPTY
                : Plan.of(
                                new Create(create, this),
                                new Work(
                                        label,
                                        context -> context.activities(MigrationActivities.class)
                                                .carrySettings(migration)))
                        .note(create.notes());
    }

    /** Until this is called, any end of the operation removes a cluster that it created. */
    void keepNewCluster(StepContext context) {
        if (create != null) {
            manifests = new KeepCopy(create.copy()).keep(context).manifests();
        }
    }

    void nameManifests(StepContext context) {
        if (manifests != null) {
            context.warn("carry into git: the manifests of " + to + " are in the ConfigMap " + manifests);
        }
    }

    Step prepare() {
        Label label = Label.of("fence " + to + ", and block changes of schema on " + from, "prepare-migration", to);
        return new First(label, this, context -> {
            try {
                MigrationActivities.Prepared prepared =
                        context.activities(MigrationActivities.class).prepare(migration);
                pairing = prepared.pairing();
                prepared.serviceChanges()
                        .forEach(context::warn); // unknown to the plan if the cluster has just been created
            } catch (ActivityFailure failure) {
                throw create == null || !Failures.isRefusal(failure)
                        ? failure
                        : new PermanentFailure(
                                Failures.message(failure) + Failures.NEXT + to
                                        + " has been removed again, so mend that in the manifests or the image that it is made from, or deploy it yourself and leave out --image");
            }
            return from + " serves as before";
        });
    }

    Step resume(String known) {
        return new First(
                Label.of("check the replication from " + from + " to " + to, "resume-migration", known),
                this,
                context -> {
                    context.activities(MigrationActivities.class).resume(migration, known);
                    pairing = known;
                    return "it is intact";
                });
    }

    Step copySchema() {
        return new Work(
                Label.of("copy the roles, their settings and the schema", "copy-schema"),
                context -> untimed(context, activities -> activities.copySchema(migration)));
    }

    Step copyRows() {
        return new Work(
                Label.of("copy the data of " + Names.list(readiness.databases()), "copy-rows", readiness.databases()),
                context -> untimed(context, activities -> activities.copyRows(migration)));
    }

    Step catchUp() {
        return new Work(Label.of("wait until " + to + " has caught up", "catch-up"), this::awaitCatchUp);
    }

    Step verify() {
        return new Work(
                Label.of("verify that schema and rows are equal", "verify-migration"),
                context -> verify(context, false));
    }

    private String verify(StepContext context, boolean keylessOnly) {
        MigrationActivities.Report report = untimed(context, activities -> activities.verify(migration, keylessOnly));
        report.warnings().forEach(context::warn);
        return report.summary();
    }

    Step warmUp() {
        return new Work(
                Label.of("analyze " + to + ", refresh its materialized views, and see its replicas follow", "warm-up"),
                context -> warmUp(context, true));
    }

    private String awaitCatchUp(StepContext context) {
        return untimed(context, activities -> activities.catchUp(migration));
    }

    /**
     * During a wait for an approval, a window or another attempt, the application may have refreshed a view. And a table with no key may have
     * drifted, because its rows are matched by equality, which takes 1.0 for 1.00.
     */
    void catchUpAfterAnyWait(StepContext context) {
        if (requireNonNull(warm).remaining().isZero()) {
            awaitCatchUp(context);
            verify(context, true);
            warmUp(context, false);
            context.beforeTouchingPrimary(readiness.component()); // the window may have closed meanwhile
        }
        awaitCatchUp(context);
    }

    String pairing() {
        return requireNonNull(pairing);
    }

    private String warmUp(StepContext context, boolean analyze) {
        String summary = untimed(context, activities -> activities.warmUp(migration, analyze));
        warm = new Deadline(FRESH_FOR);
        return summary;
    }

    private static <T> T untimed(StepContext context, Function<MigrationActivities, T> work) {
        return context.untimed(
                () -> work.apply(context.withOwnDeadline(LONGEST).activities(MigrationActivities.class)));
    }

    private record Work(Label label, Function<StepContext, String> work) implements Step.Passive {
        @Override
        public Outcome run(StepContext context) {
            return Outcome.done(work.apply(context));
        }
    }

    /** A cluster that has been kept for a cut-over is not removed, but the rollback of {@link First} may have emptied it. */
    private record Create(CreateCopy create, MigrationSteps steps) implements Step.Passive {
        @Override
        public Label label() {
            return create.label();
        }

        @Override
        public Outcome run(StepContext context) {
            return create.run(context);
        }

        @Override
        public void undo(StepContext context) {
            if (steps.manifests == null) {
                create.undo(context);
            } else {
                context.reportLeftover("the new cluster " + steps.to
                        + " was not removed; unless it has the clients, it is empty again, and --to " + steps.to
                        + " can use it without --image");
            }
        }
    }

    /** The first step carries the readiness report's findings, and its rollback cleans up after all the others. */
    private record First(Label label, MigrationSteps steps, Function<StepContext, String> work) implements Step {
        @Override
        public Impact impact(Cluster cluster) {
            return Impact.REPLICAS.with(steps.readiness.findings().stream()
                    .map(finding -> new Disturbance.Harm(steps.readiness.component(), finding))
                    .toArray(Disturbance[]::new));
        }

        @Override
        public Outcome run(StepContext context) {
            context.failPausesWhen(
                    () -> Workflow.newActivityStub(MigrationActivities.class, WatchPairingWorkflowImpl.POLLING)
                            .awaitDamage(steps.migration));
            return Outcome.done(work.apply(context));
        }

        @Override
        public void undo(StepContext context) {
            context.activities(MigrationActivities.class)
                    .abandon(steps.migration)
                    .forEach(context::reportLeftover);
        }
    }
}
