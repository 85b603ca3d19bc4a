package dev.dbops.restore;

import dev.dbops.cluster.Cluster;
import dev.dbops.copy.Copy;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.TakeBackup;
import dev.dbops.time.Times;
import io.temporal.workflow.Workflow;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans a restore and a drill. Both create a copy, load a backup into it and check it; a restore then keeps it. */
public final class RestorePlanner {
    private RestorePlanner() {}

    static Plan restore(RestoreRequest request, StepContext context) {
        Copy copy = Copy.forRestore(context.cluster(), request.to());
        RestoreActivities activities = context.activities(RestoreActivities.class);
        RestoreActivities.Method method = activities.findRestoreMethod(copy);
        Instant time = request.time();
        if (time != null && method.restore() != null) {
            throw new Refusal("--time needs CloudNativePG's WAL archive, but "
                    + copy.source().name() + " is restored by CronJob " + method.restore()
                    + "; give --backup NAME, or neither for the newest backup");
        } else if (time != null && time.toEpochMilli() > Workflow.currentTimeMillis()) {
            throw new Refusal("--time " + Times.format(time) + " is in the future; check its date and time zone");
        }
        RestoreActivities.Backup backup = time != null
                ? new RestoreActivities.Backup(null, null, time)
                : activities.findBackup(copy, request.backup(), false);
        RestoreSteps steps = new RestoreSteps(copy, method, backup, time);
        return steps.createAndLoad(Plan.EMPTY, context).then(steps.check()).then(steps.keep());
    }

    /** Plans a drill of the named backup, or of a new one if {@code name} is null. */
    public static Plan drill(Cluster cluster, @Nullable String name, StepContext context) {
        Copy copy = Copy.forDrill(context.cluster());
        RestoreActivities activities = context.activities(RestoreActivities.class);
        RestoreActivities.Method method = activities.findRestoreMethod(copy);
        RestoreActivities.Backup backup = name == null ? null : activities.findBackup(copy, name, false);
        RestoreSteps steps = new RestoreSteps(copy, method, backup, null);
        Plan backUp = name == null ? Plan.of(steps.backUp(onlyBackup(cluster, context))) : Plan.EMPTY;
        return steps.createAndLoad(backUp, context)
                .then(steps.check())
                .then(steps.verify())
                .then(steps.remove());
    }

    private static TakeBackup onlyBackup(Cluster cluster, StepContext context) {
        List<Step> backups = TakeBackup.plan(cluster, context).steps();
        if (backups.size() != 1) {
            throw new Refusal(cluster.ref() + " has several backups, and a drill restores one; give --backup NAME");
        }
        return (TakeBackup) backups.get(0);
    }
}
