package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Plan;
import dev.dbops.steps.BackupActivities;
import dev.dbops.time.Durations;
import io.temporal.failure.ActivityFailure;
import java.time.Duration;
import java.util.Optional;

/** Makes an operation that takes members down wait for any running backup. A switchover alone does not wait, because it may be urgent. */
final class RunningBackups {
    private final Progress progress;
    private boolean mustCheck;

    RunningBackups(Progress progress) {
        this.progress = progress;
    }

    void open(Plan plan, Cluster cluster, ExecutionContext context) {
        mustCheck = SAFE_BY_DEFAULT.applies()
                && cluster.hasBackup()
                && plan.disturbances(cluster).stream().anyMatch(each -> takesDown(each, cluster));
    }

    /** Returns the running backup that a step would interrupt, or empty if none. Any edit of a workload's spec counts, as it may restart pods. */
    Optional<String> interruptedBy(Impact impact, Cluster cluster, ExecutionContext context) {
        boolean disrupts = impact.disturbances().stream()
                .anyMatch(each -> takesDown(each, cluster)
                        || each instanceof Disturbance.Switchover
                        || each instanceof Disturbance.SpecChange);
        if (!mustCheck || !disrupts) {
            return Optional.empty();
        }
        try {
            return context.read(
                    BackupActivities.class,
                    backups -> Optional.ofNullable(backups.findRunningBackup(context.cluster())));
        } catch (ActivityFailure failure) {
            if (Failures.isCancellation(failure)) {
                throw failure;
            }
            Hazard unknown = HazardCode.UNCHECKED.blocking(
                    "cannot tell whether a backup is running: " + Failures.message(failure),
                    "fix the error that prevents dbops from reading the backups");
            if (REFUSES_HARM.applies()
                    && unknown.acceptedIfIn(context.accepted()).refuses()) {
                throw new Refusal(unknown.explain());
            }
            giveUp(unknown.message());
            return Optional.empty();
        }
    }

    /** Waits for a running backup to end, and fails after --timeout. Workflows from dbops 0.2.0 warn instead of failing once they have made changes. */
    void await(String backup, boolean anythingChanged, ExecutionContext context) {
        Duration limit = context.request().options().timeout();
        progress.say("waiting for the backup " + backup + " to end");
        String still = context.withOwnDeadline(limit)
                .named("wait for a backup")
                .activities(BackupActivities.class)
                .awaitNoBackup(context.cluster(), limit);
        if (still == null) {
            return;
        }
        String waited = "waited " + Durations.format(limit) + " for the backup " + still + " to end";
        if (!anythingChanged || REFUSES_HARM.applies()) {
            throw new PermanentFailure(waited + (anythingChanged ? "" : ", and changed nothing") + Failures.NEXT
                    + "try again when it has ended, give a longer --timeout, or delete the backup if it is stuck");
        }
        giveUp(waited + ", then continued, which may have interrupted it");
    }

    private void giveUp(String why) {
        mustCheck = false;
        progress.warn(why);
    }

    /** Returns whether a step stops a running member. Members that are down do not count, because a backup may be stuck until they are repaired. */
    private static boolean takesDown(Disturbance disturbance, Cluster cluster) {
        if (disturbance instanceof Disturbance.Replacement replacement) {
            return cluster.component(replacement.component())
                    .anyMember(each -> replacement.members().contains(each.name()) && each.health() != Health.DOWN);
        } else if (disturbance instanceof Disturbance.Discard discard) {
            return cluster.component(discard.component())
                    .namesWhere(Member::replicating)
                    .contains(discard.member());
        }
        return disturbance instanceof Disturbance.ControllerRollout
                || disturbance instanceof Disturbance.RestartInPlace
                || disturbance instanceof Disturbance.Removal
                || disturbance instanceof Disturbance.Shutdown;
    }
}
