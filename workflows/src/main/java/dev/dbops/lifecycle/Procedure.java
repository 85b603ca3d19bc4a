package dev.dbops.lifecycle;

import static dev.dbops.temporal.VersionMarker.REFUSES_HARM;
import static dev.dbops.temporal.VersionMarker.SAFE_BY_DEFAULT;

import dev.dbops.cluster.Availability;
import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Hazards;
import dev.dbops.operation.OperationRequest;
import dev.dbops.undo.Undoing;
import java.util.List;

/**
 * All that differs from one operation to the next.
 *
 * @param queued whether it must have the cluster to itself
 */
public record Procedure(Availability.Need need, boolean queued, Planner planner, Repair repair) {
    /** Makes a plan from a snapshot, or refuses. It may gather more facts through the run, but changes nothing. */
    @FunctionalInterface
    public interface Planner {
        Plan plan(Cluster cluster, Run run);
    }

    /** Puts right what a terminated operation left. */
    public interface Repair {
        /** What there is to do, if anything. */
        List<Label> due(Cluster cluster);

        void carryOut(Cluster cluster, Run run);
    }

    boolean repairsFirst(Cluster cluster) {
        return queued && !repair.due(cluster).isEmpty();
    }

    Plan plan(Cluster cluster, Run run) {
        OperationRequest request = run.execution().request;
        cluster.restriction(request.type().verb(), request.target().components())
                .filter(restriction -> SAFE_BY_DEFAULT.applies())
                .ifPresent(restriction -> {
                    throw new Refusal("cannot " + request.summary() + ": " + restriction.reason());
                });
        Undoing undoing = request.options().undoes();
        if (undoing != null) {
            undoing.requireUnchanged(run.before(cluster));
        }
        Plan unjudged = planner.plan(cluster, run);
        // A planner may have looked again, as a rollout does once the controller has seen a deploy.
        Plan plan = unjudged.judged(REFUSES_HARM.applies() ? run.lastSeen() : cluster, run.accepted());
        if (plan.hazards().stream().anyMatch(Hazard::refuses)) {
            run.execution().progress.declare(plan.hazards());
            Hazards.requireAccepted(plan.hazards());
        }
        if (REFUSES_HARM.applies()) {
            plan = CheckImage.ofUnapplied(plan, cluster).then(plan).note(cannotStand(cluster));
        }
        plan = Pooling.foresee(plan, cluster, run);
        return request.options().backupFirst() ? TakeBackup.plan(cluster, run).then(plan) : plan;
    }

    private static List<Label> cannotStand(Cluster cluster) {
        return cluster.accepted().stream()
                .filter(code -> !HazardCode.mayStand(code))
                .map(code -> Label.of(
                        "the annotation " + HazardCode.ANNOTATION + " cannot accept '" + code
                                + "', which is ignored; it takes "
                                + Names.list(HazardCode.refusing().stream()
                                        .filter(HazardCode::mayStand)
                                        .toList()),
                        "cannot-stand",
                        code))
                .toList();
    }

    /** The plan as it is shown before any repair. */
    Plan draft(Cluster cluster, Run run) {
        return plan(cluster, run).note(queued ? repair.due(cluster) : List.of());
    }
}
