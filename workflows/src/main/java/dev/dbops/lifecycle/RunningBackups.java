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

/** Keeps a plan that takes members down from cutting a backup short. A plan that only moves the primary may be urgent, and never looks. */
final class RunningBackups {
    private final Progress progress;
    private boolean concerned;

    RunningBackups(Progress progress) {
        this.progress = progress;
    }

    void open(Plan plan, Cluster cluster, ExecutionContext context) {
        concerned = SAFE_BY_DEFAULT.applies()
                && cluster.hasBackup()
                && plan.disturbances(cluster).stream().anyMatch(each -> takesDown(each, cluster));
    }

    /** A write counts too, since a controller may act on it at once. */
    Optional<String> inTheWayOf(Impact impact, Cluster cluster, ExecutionContext context) {
        boolean disrupts = impact.disturbances().stream()
                .anyMatch(each -> takesDown(each, cluster)
                        || each instanceof Disturbance.Switchover
                        || each instanceof Disturbance.SpecChange);
        if (!concerned || !disrupts) {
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
                    "cannot tell whether a backup is running: " + Failures.message(failure), "mend that");
            if (REFUSES_HARM.applies()
                    && unknown.acceptedIfIn(context.accepted()).refuses()) {
                throw new Refusal(unknown.explain());
            }
            giveUp(unknown.message());
            return Optional.empty();
        }
    }

    /** A run that an earlier release began goes on, once it has changed something, when the backup outlasts the wait. */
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
        giveUp(waited + ", then went on, which may have cut it short");
    }

    private void giveUp(String why) {
        concerned = false;
        progress.warn(why);
    }

    /** A member that is down already serves no backup, and replacing it may be what a backup waits for. */
    private static boolean takesDown(Disturbance disturbance, Cluster cluster) {
        if (disturbance instanceof Disturbance.Replacement replacement) {
            return replacement.members().stream()
                    .flatMap(name -> cluster.component(replacement.component()).member(name).stream())
                    .anyMatch(member -> member.health() != Health.DOWN);
        } else if (disturbance instanceof Disturbance.Discard discard) {
            return cluster.component(discard.component())
                    .member(discard.member())
                    .filter(Member::replicating)
                    .isPresent();
        }
        return disturbance instanceof Disturbance.ControllerRollout
                || disturbance instanceof Disturbance.RestartInPlace
                || disturbance instanceof Disturbance.Removal
                || disturbance instanceof Disturbance.Shutdown;
    }
}
