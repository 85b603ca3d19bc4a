package dev.dbops.expand;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Quantities;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import java.util.List;

/** Asks for the size, and judges by the capacity that the storage reports. */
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
        context.activities(VolumeActivities.class).awaitCapacity(context.scopeUntilDeadline(component), claims, size);
        context.expectServing(component);
        return Outcome.done(Names.list(claims) + " hold at least " + size);
    }

    @Override
    public void undo(StepContext context) {
        context.activities(VolumeActivities.class).readClaims(context.scope(component)).stream()
                .filter(claim -> claims.contains(claim.name()) && Quantities.compare(claim.requested(), size) == 0)
                .forEach(claim ->
                        context.reportLeftover(claim.name() + " asks for " + size + ", and a claim cannot shrink"));
    }
}
