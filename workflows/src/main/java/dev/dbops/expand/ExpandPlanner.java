package dev.dbops.expand;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Quantities;
import dev.dbops.cluster.Workload;
import dev.dbops.expand.VolumeActivities.Claim;
import dev.dbops.failure.Refusal;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Plan;
import dev.dbops.plan.Step;
import dev.dbops.plan.Step.Skip;
import dev.dbops.plan.StepContext;
import java.util.ArrayList;
import java.util.List;

/** Plans a volume expansion. All PVCs are checked before any is changed, because an expansion cannot be rolled back. */
public final class ExpandPlanner {
    private ExpandPlanner() {}

    public static Plan plan(ExpandRequest request, Component component, List<Claim> all) {
        String volume = volume(request, component, all);
        String size = request.size();
        List<Claim> claims =
                all.stream().filter(claim -> claim.volume().equals(volume)).toList();
        List<String> small = new ArrayList<>();
        for (Claim claim : claims) {
            if (Quantities.compare(size, claim.requested()) < 0) {
                throw new Refusal(claim.name() + " already asks for " + claim.requested()
                        + ", and volumes cannot shrink; give at least that size");
            }
            if (Quantities.compare(claim.capacity(), size) < 0) {
                if (claim.obstacle() != null) {
                    throw new Refusal(
                            claim.name() + " cannot grow: " + claim.obstacle()
                                    + "; only a Bound PVC whose StorageClass sets allowVolumeExpansion can be expanded. Fix that if you can, or else move the data to a new, larger PVC");
                }
                small.add(claim.name());
            }
        }
        ExpandClaims expand = new ExpandClaims(component.name(), volume, small, size);
        Plan plan = Plan.of(
                small.isEmpty() ? new Skip(expand.label(), "every PVC is already at least that large") : expand);
        Workload workload = component.workload();
        boolean operated = workload.has(Workload.Trait.OPERATED);
        if (!operated && !workload.has(Workload.Trait.HAS_CLAIMS_FOR_EACH_MEMBER)) {
            return plan;
        }
        String note = operated
                ? "future members will get " + size + " too"
                : "future members will not get " + size + ": the volumeClaimTemplates of " + workload.title()
                        + " cannot be changed, so expand again after scaling out";
        return plan.note(note, "future-members", component.name());
    }

    private static String volume(ExpandRequest request, Component component, List<Claim> claims) {
        List<String> volumes = claims.stream().map(Claim::volume).distinct().toList();
        if (volumes.isEmpty()) {
            throw new Refusal(component.name() + " has no PVCs");
        }
        String volume = request.volume();
        if (volume == null ? volumes.size() > 1 : !volumes.contains(volume)) {
            throw new Refusal("choose a volume of " + component.name() + " with --volume from " + Names.list(volumes));
        }
        return requireNonNullElse(volume, volumes.get(0));
    }

    /** Requests the size on each PVC, and waits until the storage reports that capacity. */
    record ExpandClaims(String component, String volume, List<String> claims, String size) implements Step {
        @Override
        public Label label() {
            return Label.of("expand " + volume + " of " + component + " to " + size, "expand", component, volume, size);
        }

        @Override
        public Impact impact(Cluster cluster) {
            return Impact.primaryOf(component).with(new Disturbance.SpecChange(component));
        }

        @Override
        public Outcome run(StepContext context) {
            context.activities(VolumeActivities.class).requestSize(context.scope(component), volume, claims, size);
            context.activities(VolumeActivities.class)
                    .awaitCapacity(context.scopeUntilDeadline(component), claims, size);
            context.expectServing(component);
            return Outcome.done(Names.list(claims) + " hold at least " + size);
        }

        @Override
        public void undo(StepContext context) {
            for (Claim claim : context.activities(VolumeActivities.class).readClaims(context.scope(component))) {
                if (claims.contains(claim.name()) && Quantities.compare(claim.requested(), size) == 0) {
                    context.reportLeftover(claim.name() + " still asks for " + size
                            + ", because a PVC cannot shrink, so its expansion was not rolled back");
                }
            }
        }
    }
}
