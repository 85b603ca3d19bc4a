package dev.dbops.steps;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.failure.Failures;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.hazard.Hazards;
import dev.dbops.operation.Options;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.CancellationScope;
import org.jspecify.annotations.Nullable;

/** Runs one of the cluster's existing backup methods. dbops never aborts a backup, as a partial dump may have overwritten the last good dump. */
public record TakeBackup(String method, @Nullable String outage) implements Step {
    public static Plan plan(Cluster cluster, StepContext context) {
        cluster.availability().obstacleTo(Availability.Need.RUNNING_OR_UPDATING).ifPresent(state -> {
            throw new Refusal("cannot back " + cluster.ref() + " up first: " + state + "; leave out --backup-first");
        });
        BackupActivities backups = context.activities(BackupActivities.class);
        Plan plan = Plan.forEach(backups.findBackupMethods(cluster.ref()), method -> {
            String outage = REFUSES_HARM.applies() ? backups.findBackupOutage(cluster.ref(), method) : null;
            return Plan.of(new TakeBackup(method, outage));
        });
        // With --backup-first, the main operation's hazard check has already run, so check the backup's here.
        return context.request().options().backupFirst() ? plan.checkedForHazards(cluster, context.accepted()) : plan;
    }

    @Override
    public Impact impact(Cluster cluster) {
        if (outage == null) {
            return Impact.NONE;
        }
        String component = cluster.components().get(0).name();
        return Impact.EVERYTHING.with(new Disturbance.Harm(component, Hazards.ofOutage(outage)));
    }

    @Override
    public Label label() {
        return Label.of("back up with " + method, "backup", method);
    }

    /** Takes the backup. With --backup-first, the backup has its own timeout, and the remaining steps run only if their plan is still valid. */
    @Override
    public Outcome run(StepContext context) {
        Options options = context.request().options();
        Taken taken = options.backupFirst()
                ? context.pauseFor(() -> take(context.withOwnDeadline(options.timeout())))
                : take(context);
        return Outcome.done(taken.title() + " completed; dbops has not restored it");
    }

    /** A completed backup. {@code title} includes its kind, as in "Job pg-dump-1". */
    public record Taken(String name, String title) {}

    public Taken take(StepContext context) {
        String name =
                context.activities(BackupActivities.class).nameBackup(context.cluster(), method, context.timeLeft());
        CancellationScope.throwCanceled();
        try {
            context.activities(BackupActivities.class).startBackup(context.cluster(), method, name);
            return new Taken(
                    name,
                    context.activities(BackupActivities.class)
                            .awaitBackup(context.cluster(), method, name, context.timeLeft()));
        } catch (TemporalFailure failure) {
            if (Failures.isCancellation(failure)) {
                context.reportLeftover(
                        "the backup " + name
                                + " was not stopped, and may still be running: dbops never aborts a backup, as that could leave a partial one");
            }
            throw failure;
        }
    }
}
