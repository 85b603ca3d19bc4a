package dev.dbops.restore;

import static java.util.Objects.requireNonNull;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.HazardCode;
import dev.dbops.copy.Copy;
import dev.dbops.copy.CopyActivities;
import dev.dbops.copy.CreateCopy;
import dev.dbops.copy.KeepCopy;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.operation.Restored;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.restore.RestoreActivities.Backup;
import dev.dbops.restore.RestoreActivities.Findings;
import dev.dbops.restore.RestoreActivities.UserJob;
import dev.dbops.steps.TakeBackup;
import dev.dbops.time.Durations;
import io.temporal.workflow.Async;
import io.temporal.workflow.Promise;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The steps of one restore or drill, and what each passes to the next. */
final class RestoreSteps {
    private final Copy copy;
    private final RestoreActivities.Method method;
    private final @Nullable Instant time;

    /** Null until a drill has taken its backup. */
    private @Nullable Backup backup;

    private @Nullable Restored restored;
    private @Nullable Promise<Step.Outcome> starting;
    private Duration took = Duration.ZERO;

    RestoreSteps(Copy copy, RestoreActivities.Method method, @Nullable Backup backup, @Nullable Instant time) {
        this.copy = copy;
        this.method = method;
        this.backup = backup;
        this.time = time;
    }

    Step backUp(TakeBackup step) {
        return new Action(step, step.label(), context -> {
            TakeBackup.Taken taken = step.take(context);
            backup = context.activities(RestoreActivities.class).findBackup(copy, taken.name(), true);
            return Step.Outcome.done(taken.title() + " completed");
        });
    }

    /** Plans creating the copy and loading it. {@code first} has a drill's own backup, or no step. */
    Plan createAndLoad(Plan first, StepContext planning) {
        CreateCopy create = CreateCopy.checked(wanted(), planning);
        String cronJob = method.restore();
        if (cronJob == null) {
            Label label = Label.of(
                    create.label().text() + ", recovered " + recoveryTarget(),
                    create.label().key(),
                    recoveryTarget());
            return first.then(new Action(
                            create, label, timed(context -> new CreateCopy(wanted(), create.planned()).run(context))))
                    .note(create.notes());
        }
        // An empty copy can start during the backup.
        Step begin = new Action(create, create.label(), timed(context -> {
            create.begin(context);
            starting = Async.function(() -> timed(create::await).apply(context));
            return Step.Outcome.done("created " + copy.name());
        }));
        Step await = new Action(
                Label.of("wait until " + copy.title() + " is healthy and isolated", "await-copy"),
                context -> requireNonNull(starting).get());
        return Plan.of(begin).then(first).then(await).then(load(cronJob)).note(create.notes());
    }

    /** Counts the work towards the time that the restore took. */
    private Function<StepContext, Step.Outcome> timed(Function<StepContext, Step.Outcome> work) {
        return context -> {
            long start = Workflow.currentTimeMillis();
            Step.Outcome outcome = work.apply(context);
            took = took.plusMillis(Workflow.currentTimeMillis() - start);
            return outcome;
        };
    }

    private Step load(String cronJob) {
        return new Action(
                Label.of("load " + backupTitle() + " with CronJob " + cronJob, "load", cronJob, backupTitle()),
                timed(context -> {
                    String errors = runJob(UserJob.RESTORE, context);

                    if (errors != null) {
                        failUnlessAccepted("the restore Job completed, but its log has errors: " + errors, context);
                    }
                    return Step.Outcome.done("loaded " + backupTitle());
                }));
    }

    Step check() {
        return new Action(Label.of("check the data in " + copy.title(), "check-copy"), context -> {
            Backup loaded = requireNonNull(backup);
            Findings found = context.activities(RestoreActivities.class).checkCopy(copy, loaded, context.timeLeft());
            if (found.problem() != null) {
                failUnlessAccepted(found.problem(), context);
            }
            Instant takenAt = loaded.takenAt();
            Duration age =
                    takenAt == null ? null : Duration.ofMillis(Workflow.currentTimeMillis() - takenAt.toEpochMilli());

            restored = new Restored(
                    copy.name(),
                    loaded.name(),
                    took.toMillis() / 1000.0,
                    age == null ? null : age.toSeconds(),
                    found.databases(),
                    found.tables(),
                    null,
                    null,
                    null);
            return Step.Outcome.done(describe(found) + "; the restore took " + Durations.format(took)
                    + (age != null
                            ? ", and the data's age is " + Durations.format(age)
                            : loaded.name() == null && method.restore() != null
                                    ? ". dbops cannot tell which backup the Job took for the newest, or its age"
                                    : ", and the data's age is unknown"));
        });
    }

    Plan verify() {
        String cronJob = method.verify();
        return cronJob == null
                ? Plan.EMPTY
                : Plan.of(new Action(Label.of("check it with CronJob " + cronJob, "verify", cronJob), context -> {
                    String errors = runJob(UserJob.VERIFY, context);
                    if (errors != null) {
                        failUnlessAccepted("the verify Job completed, but its log has errors: " + errors, context);
                    }
                    return Step.Outcome.done("passed");
                }));
    }

    Step keep() {
        KeepCopy step = new KeepCopy(copy);
        return new Action(step.label(), context -> {
            CopyActivities.Address address = step.keep(context);
            context.reportRestored(requireNonNull(restored).at(address.host(), address.port(), address.manifests()));
            return KeepCopy.outcome(address);
        });
    }

    Step remove() {
        return new Action(Label.of("remove the scratch cluster and its PVCs", "remove-copy"), context -> {
            StepContext own =
                    context.withOwnDeadline(context.request().options().memberTimeout());
            own.activities(CopyActivities.class).removeCopy(copy, own.timeLeft());
            own.activities(RestoreActivities.class).recordDrill(copy);
            context.reportRestored(requireNonNull(restored));
            return Step.Outcome.done("removed " + copy.name() + "; the drill passed");
        });
    }

    private @Nullable String runJob(UserJob job, StepContext context) {
        return context.activities(RestoreActivities.class)
                .runJobOnCopy(copy, job, requireNonNull(backup).name(), context.timeLeft());
    }

    /** In an emergency, part of the data is better than none, so a restore may go on. A drill exists to fail. */
    private void failUnlessAccepted(String problem, StepContext context) {
        String code = HazardCode.DATA_LOSS.code();
        if (copy.scratch() || !context.accepted().contains(code)) {
            throw new PermanentFailure(problem
                    + Failures.NEXT
                    + (copy.scratch()
                            ? "fix the backup or its restore Job; if it leaves tables out on purpose, name them in the annotation dbops.dev/verify-ignore"
                            : "choose another --backup, or give --accept " + code
                                    + " to keep whatever this one restores"));
        }
        context.warn(problem);
    }

    private Copy wanted() {
        return method.restore() != null
                ? copy
                : copy.recovering(new Copy.Recovery(backup == null ? null : backup.name(), time));
    }

    private String recoveryTarget() {
        return time != null
                ? "to " + time
                : backup != null && backup.name() == null ? "to the end of its archive" : "from " + backupTitle();
    }

    private String backupTitle() {
        return backup == null
                ? "that backup"
                : backup.name() == null ? "the newest backup" : "the backup " + backup.name();
    }

    private static String describe(Findings found) {
        String held = found.tables()
                + (found.tables() == 1 ? " table in " : " tables in ")
                + found.databases()
                + (found.databases() == 1 ? " database" : " databases");
        return held
                + (found.comparedWith() == null
                        ? ", with no record of the source to compare them with"
                        : ", compared with " + found.comparedWith());
    }

    /** A step that runs {@code work}. If it stands in for another step, it has that step's impact and rollback. */
    private record Action(@Nullable Step base, Label label, Function<StepContext, Step.Outcome> work) implements Step {
        Action(Label label, Function<StepContext, Step.Outcome> work) {
            this(null, label, work);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return base == null ? Impact.NONE : base.impact(cluster);
        }

        @Override
        public Outcome run(StepContext context) {
            return work.apply(context);
        }

        @Override
        public void undo(StepContext context) {
            if (base != null) {
                base.undo(context);
            }
        }
    }
}
