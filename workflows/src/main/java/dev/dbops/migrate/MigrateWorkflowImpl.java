package dev.dbops.migrate;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.copy.Copy;
import dev.dbops.copy.CreateCopy;
import dev.dbops.definition.FinishedOperation;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.failure.Refusal;
import dev.dbops.lifecycle.Operation;
import dev.dbops.operation.OperationStatus;
import dev.dbops.operation.Target;
import dev.dbops.plan.Plan;
import dev.dbops.plan.StepContext;
import dev.dbops.undo.Change;

/** A copy may take hours and must not delay an urgent operation, so only the cut-over joins the clusters' queues. */
public final class MigrateWorkflowImpl extends Operation implements MigrateWorkflow {
    public static final OperationDefinition DEFINITION = new OperationDefinition(
            MigrateRequest.class,
            MigrateWorkflowImpl.class,
            Availability.Need.ANY,
            false,
            undo -> undo.of(Change.Clients.class, MigrateWorkflowImpl::inverse));

    @Override
    public OperationStatus run(MigrateRequest request) {
        return carryOut(
                DEFINITION, request, (cluster, context) -> request.finish() ? finish(context) : move(request, context));
    }

    private static Plan move(MigrateRequest request, StepContext context) {
        Migration migration = Migration.of(request, context.accepted());
        MigrationActivities.Readiness readiness =
                context.activities(MigrationActivities.class).check(migration, request.image() != null);
        context.involve(request.destination());
        CreateCopy create = request.image() == null
                ? null
                : CreateCopy.checked(
                        Copy.forMigration(migration.from(), migration.to().name(), request.image()), context);
        return MigratePlanner.move(request, new MigrationSteps(migration, readiness, create));
    }

    private static Plan finish(StepContext context) {
        Pairing pairing = context.activities(MigrationActivities.class).findPairing(context.cluster());
        if (pairing == null) {
            throw new Refusal(context.cluster() + " is not part of a migration, so there is nothing to finish");
        }
        context.involve(new ClusterRef(
                context.cluster().namespace(),
                pairing.otherThan(context.cluster().name())));
        return MigratePlanner.finish(pairing);
    }

    /** The undo is an operation on the cluster that now has the clients, so that its approval and window apply. */
    private static MigrateRequest inverse(FinishedOperation.Changes<Change.Clients> moves) {
        Change.Clients move = moves.all().get(0);
        Target live = Target.of(moves.target().namespace(), move.to());
        return MigrateRequest.of(live, moves.options(), move.from());
    }
}
