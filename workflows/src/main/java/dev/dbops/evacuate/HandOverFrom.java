package dev.dbops.evacuate;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.hazard.Disturbance;
import dev.dbops.lifecycle.Impact;
import dev.dbops.lifecycle.Label;
import dev.dbops.lifecycle.Run;
import dev.dbops.lifecycle.Step;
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
    public Outcome run(Run run) {
        Component seen = run.observe().component(component);
        Occupancy occupancy = Occupancy.read(run, node);
        List<String> residents = occupancy.of(seen).stream().map(Member::name).toList();
        if (residents.isEmpty() || occupancy.holdsAllOf(seen)) {
            return Outcome.skipped((residents.isEmpty() ? "no member" : "every member") + " is on " + node);
        }
        run.expectServing(component);
        return MovePrimary.awayFrom(component, residents).run(run);
    }
}
