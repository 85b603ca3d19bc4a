package dev.dbops.evacuate;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.hazard.Disturbance;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.MovePrimary;
import java.util.List;

/** Switches over to a member that is not on the node. Which those are is known only once the replicas have moved. */
record HandOverFrom(String component, String node) implements Step {
    @Override
    public Label label() {
        return Label.of(
                "switch " + component + " over to a member that is not on " + node, "switch-off", component, node);
    }

    @Override
    public Impact impact(Cluster cluster) {
        return Impact.primaryOf(component).with(new Disturbance.Switchover(component));
    }

    @Override
    public Outcome run(StepContext context) {
        Component seen = context.observe().component(component);
        Occupancy occupancy = Occupancy.read(context, node);
        List<String> residents = occupancy.of(seen).stream().map(Member::name).toList();
        if (residents.isEmpty() || occupancy.holdsAllOf(seen)) {
            return Outcome.skipped((residents.isEmpty() ? "no member" : "every member") + " is on " + node);
        }
        context.expectServing(component);
        return MovePrimary.awayFrom(component, residents).run(context);
    }
}
