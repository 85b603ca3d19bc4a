package dev.dbops.migrate;

import dev.dbops.cluster.Cluster;
import dev.dbops.failure.Refusal;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.undo.Change;
import dev.dbops.undo.Undoing;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans a migration, a cut-over between two clusters that are already paired, or the end of the way back. */
final class MigratePlanner {
    private MigratePlanner() {}

    static Plan move(MigrateRequest request, MigrationSteps steps) {
        MigrationActivities.Readiness readiness = steps.readiness;
        requireSamePairing(request.options().undoes(), readiness);
        Plan replicate = readiness.pairing() == null
                ? steps.create().then(Plan.of(steps.prepare(), steps.copySchema(), steps.copyRows()))
                : Plan.of(steps.resume(readiness.pairing()));
        return replicate
                .then(Plan.of(steps.catchUp(), steps.verify(), steps.warmUp(), new CutOver(steps)))
                .note(readiness.notes());
    }

    static Plan finish(Pairing pairing) {
        if (pairing.operation() != null) {
            throw new Refusal(pairing.operation() + " is still running; wait for it, or stop it with 'dbops cancel "
                    + pairing.operation() + "'");
        }
        Step step = new Finish(pairing.id(), pairing.live(), pairing.standby());
        return Plan.of(step)
                .noteEach(Stream.ofNullable(pairing.problem()).toList(), "problem")
                .pointOfNoReturn(
                        step,
                        pairing.live(),
                        pairing.copying()
                                ? "What has been copied into " + pairing.standby() + " is removed"
                                : "The clients can no longer be moved back to " + pairing.standby()
                                        + ", which stays fenced and is not deleted");
    }

    /** Without this, the undo of a finished migration would be planned as a new one. */
    private static void requireSamePairing(@Nullable Undoing undoing, MigrationActivities.Readiness readiness) {
        if (undoing != null
                && undoing.changes().stream()
                        .noneMatch(change -> change instanceof Change.Clients move
                                && move.pairing().equals(readiness.pairing()))) {
            throw new Refusal(
                    "cannot undo " + undoing.id() + ": its way back has ended; 'dbops list' shows when and why");
        }
    }

    private record Finish(String pairing, String live, String standby) implements Step {
        @Override
        public Label label() {
            return Label.of("end the replication from " + live + " to " + standby, "finish-migration", pairing, live);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.EVERYTHING;
        }

        @Override
        public Outcome run(StepContext context) {
            context.reportIrreversible("the replication to " + standby + " may have ended; run 'dbops migrate " + live
                    + " --finish' again");
            MigrationActivities.Report report = context.activities(MigrationActivities.class)
                    .finish(
                            context.cluster().namespace(),
                            pairing,
                            context.request().options().memberTimeout());
            report.warnings().forEach(context::warn);
            return Outcome.done(report.summary());
        }
    }
}
