package dev.dbops.evacuate;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.PodId;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.plan.Impact;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import dev.dbops.steps.RestartMembers;
import java.util.List;
import java.util.Optional;

/**
 * Restarts members that the scheduler will put elsewhere. The room for one may have gone since the plan, so it asks again.
 *
 * @param movesPrimary whether an operator answers it with a switchover
 */
record MoveOff(RestartMembers restart, String node, boolean movesPrimary) implements Step {
    @Override
    public Label label() {
        List<String> names = restart.pods().stream().map(PodId::name).toList();
        return Label.of("move " + Names.list(names) + " off " + node, "move", restart.component(), names);
    }

    @Override
    public Impact impact(Cluster cluster) {
        Impact impact = restart.impact(cluster);
        return movesPrimary ? new Impact(true, true, restart.component(), impact.disturbances()) : impact;
    }

    @Override
    public Outcome run(StepContext context) {
        Component component = context.observe().component(restart.component());
        Occupancy occupancy = Occupancy.read(context, node);
        if (!occupancy.cordoned()) {
            throw new PermanentFailure(
                    node + " is not cordoned, so a member could come back to it; run dbops drain " + node);
        }
        Optional<String> obstacle = occupancy.of(component).stream()
                .filter(member -> restart.pods().contains(member.pod()))
                .flatMap(member -> occupancy.obstacle(component, member).map(why -> member.name() + " " + why).stream())
                .findFirst();
        return obstacle.map(Outcome::skipped).orElseGet(() -> restart.run(context));
    }
}
