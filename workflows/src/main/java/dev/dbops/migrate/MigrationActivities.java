package dev.dbops.migrate;

import dev.dbops.clients.PauseResult;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.Scope;
import dev.dbops.plan.Label;
import dev.dbops.temporal.OutsideTheQueue;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityMethod;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Temporal activities of a migration. Those that return text return a summary for the step's status. */
@ActivityInterface
public interface MigrationActivities {
    /**
     * The readiness report.
     *
     * @param component the source's component that has the primary
     * @param pairing the id of the migration that already pairs the two clusters, or null if the data has yet to be copied
     * @param findings what must be mended or accepted first
     */
    record Readiness(
            String component,
            @Nullable String pairing,
            List<String> databases,
            List<String> services,
            List<Hazard> findings,
            List<Label> notes) {}

    /** A new pairing's id, and what each Service will be changed to. */
    record Prepared(String pairing, List<String> serviceChanges) {}

    /** The outcome of a step, with warnings for the user. */
    record Report(String summary, List<String> warnings) {}

    /** Checks both clusters, or only the source if the other has yet to be created. Changes nothing. */
    @ActivityMethod(name = "CheckMigration")
    Readiness check(Migration migration, boolean sourceOnly);

    /** Gives a cluster that dbops has created the settings that the source keeps in its data directory, and restarts it if they need that. */
    @ActivityMethod(name = "CarrySettings")
    String carrySettings(Migration migration);

    /** Checks again, fences the new cluster, and blocks changes of schema on the source. */
    @ActivityMethod(name = "PrepareMigration")
    Prepared prepare(Migration migration);

    /** Takes charge of two clusters that are already paired. Refuses if another operation is working on them. */
    @ActivityMethod(name = "ResumeMigration")
    void resume(Migration migration, String pairing);

    @ActivityMethod(name = "CopySchema")
    String copySchema(Migration migration);

    /** Copies each database's rows as of one snapshot, builds its indexes, and starts its replication from that snapshot. */
    @ActivityMethod(name = "CopyRows")
    String copyRows(Migration migration);

    /** Waits until a change reaches the other side at once. */
    @ActivityMethod(name = "CatchUp")
    String catchUp(Migration migration);

    /** Fails unless both sides have the same schema, and the same rows at a common point, in every table or in those with no key. */
    @ActivityMethod(name = "VerifyMigration")
    Report verify(Migration migration, boolean keylessOnly);

    /** Refreshes the materialized views, gathers statistics if asked to, and waits for the replicas of the cluster that will get the clients. */
    @ActivityMethod(name = "WarmUp")
    String warmUp(Migration migration, boolean analyze);

    /** Makes one attempt to move the clients. If the result says that it was postponed, the clients go on where they were. */
    @ActivityMethod(name = "CutOver")
    PauseResult cutOver(Scope scope, Migration migration);

    /** Turns the replication round after a cut-over, and sees that it works and that the Services reach the new primary. */
    @ActivityMethod(name = "ConfirmCutOver")
    String confirmCutOver(Migration migration);

    /** Cleans up after a failure or a cancellation, and returns what stays changed. A copy that never had the clients is removed. */
    @ActivityMethod(name = "AbandonMigration")
    List<String> abandon(Migration migration);

    /** Returns why the replication can never catch up again. Fails, so that Temporal calls it again, for as long as it can. */
    @ActivityMethod(name = "AwaitDamage")
    String awaitDamage(Migration migration);

    /** Returns the pairing that the cluster is part of, or null if there is none. */
    @OutsideTheQueue
    @ActivityMethod(name = "FindPairing")
    @Nullable
    Pairing findPairing(ClusterRef cluster);

    /** Ends the replication, and removes dbops' objects from the side that has the clients. The other side stays fenced. */
    @ActivityMethod(name = "FinishMigration")
    Report finish(String namespace, String pairing, Duration limit);

    /** Looks after the pairing once. Fails, so that Temporal calls it again, for as long as the pairing exists. */
    @ActivityMethod(name = "WatchPairing")
    void watch(String namespace, String pairing);
}
