package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.clients.PoolerForecast;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Cluster.Restriction;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.definition.OperationDefinition;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Hazards;
import dev.dbops.operation.OperationRequest;
import dev.dbops.operation.OperationType;
import dev.dbops.operation.PlanKeys;
import dev.dbops.plan.Label;
import dev.dbops.plan.MaterialChange;
import dev.dbops.plan.Plan;
import dev.dbops.steps.CheckImage;
import dev.dbops.steps.HeldRollouts;
import dev.dbops.steps.PrimaryRestart;
import dev.dbops.steps.TakeBackup;
import dev.dbops.undo.Undoing;
import java.util.List;
import java.util.Optional;

/** Runs an operation's planner, and adds what every plan needs: repair of half-done rollouts, risk and image checks, and any --backup-first step. */
final class Planning {
    final OperationDefinition definition;
    final PoolerForecast poolers = new PoolerForecast();
    private final Plan.Planner planner;

    Planning(OperationDefinition definition, Plan.Planner planner) {
        this.definition = definition;
        this.planner = planner;
    }

    boolean repairsFirst(Cluster cluster, OperationRequest request) {
        // A repair restarts members, which must wait until the fenced ones have rejoined.
        return definition.queued()
                && request.type() != OperationType.FAILOVER
                && !new HeldRollouts(request).due(cluster).isEmpty();
    }

    /** Repairs any rolling update that an earlier, terminated operation left half done, and returns the cluster's state afterwards. */
    Cluster repair(Cluster cluster, ExecutionContext context) {
        if (!repairsFirst(cluster, context.request())) {
            return cluster;
        }
        context.execution().repaired = true;
        new HeldRollouts(context.request()).repair(cluster, context.repairing().named("repair"));
        context.execution().data.requireNoLoss();
        return context.observe();
    }

    Plan plan(Cluster cluster, ExecutionContext context) {
        OperationRequest request = context.request();
        Optional<Restriction> restriction =
                cluster.restriction(request.type().verb(), request.target().components());
        if (restriction.isPresent() && SAFE_BY_DEFAULT.applies()) {
            throw new Refusal(
                    "cannot " + request.summary() + ": " + restriction.get().reason());
        }
        Undoing undoing = request.options().undoes();
        if (undoing != null) {
            undoing.requireUnchanged(context.before(cluster));
        }
        Plan plan = planner.plan(cluster, context);
        plan = plan.then(PrimaryRestart.awaitFollowers(plan, cluster));
        // Use the latest cluster state, because the planner may have read the cluster again.
        plan = plan.checkedForHazards(REFUSES_HARM.applies() ? context.lastSeen() : cluster, context.accepted());
        if (plan.hazards().stream().anyMatch(Hazard::refuses)) {
            context.execution().progress.declare(plan.hazards());
            Hazards.requireAccepted(plan.hazards());
        }
        if (REFUSES_HARM.applies()) {
            plan = CheckImage.ofUnapplied(plan, cluster).then(plan).note(ignoredAcceptances(cluster));
        }
        plan = poolers.addTo(plan, cluster, context);
        return request.options().backupFirst()
                ? TakeBackup.plan(cluster, context).then(plan)
                : plan;
    }

    /** Refuses a plan that differs from the one the user confirmed at the CLI prompt, unless this operation has already changed the cluster. */
    void requireConfirmed(Cluster cluster, ExecutionContext context) {
        PlanKeys confirmed = PlanKeys.confirmedForThisRun().orElse(null);
        if (confirmed == null
                || !REFUSES_HARM.applies()
                || context.execution().acted
                || cluster.availability().obstacleTo(definition.need()).isPresent()) {
            return;
        }
        Plan plan = preview(cluster, context);
        Optional<String> change = MaterialChange.between(confirmed, plan);
        if (change.isPresent()) {
            context.execution().progress.show(plan);
            throw new Refusal("the plan is no longer the one that was confirmed: " + change.get()
                    + "; submit the operation again to see the new one");
        }
    }

    private static List<Label> ignoredAcceptances(Cluster cluster) {
        String valid = Names.list(
                HazardCode.refusing().stream().filter(HazardCode::mayStand).toList());
        String text = "the annotation " + HazardCode.ANNOTATION
                + " cannot accept '%s', so that value is ignored; the valid values are " + valid;
        return cluster.accepted().stream()
                .filter(code -> !HazardCode.mayStand(code))
                .map(code -> Label.of(text.formatted(code), "cannot-stand", code))
                .toList();
    }

    /** Returns the plan to show to the user, with a note for each repair that would run before the plan's steps. */
    Plan preview(Cluster cluster, ExecutionContext context) {
        return plan(cluster, context)
                .note(
                        repairsFirst(cluster, context.request())
                                ? new HeldRollouts(context.request()).due(cluster)
                                : List.of());
    }
}
