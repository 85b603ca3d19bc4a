package dev.dbops.evacuate;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Topology;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.plan.Label;
import dev.dbops.plan.Step;
import dev.dbops.plan.StepContext;
import java.util.List;

/** Fails with the members that are still on the node. It comes last, so that all that can move have moved. */
record ConfirmLeft(String node, List<String> components, boolean primaryOnly) implements Step.Passive {
    @Override
    public Label label() {
        return Label.of("see that no " + (primaryOnly ? "primary" : "member") + " is on " + node, "confirm-left", node);
    }

    @Override
    public Outcome run(StepContext context) {
        Cluster cluster = context.observe();
        Occupancy occupancy = Occupancy.read(context, node);
        List<String> left = cluster.select(components).stream()
                .flatMap(component -> occupancy.of(component).stream()
                        .filter(member -> !primaryOnly || mayLead(component, member))
                        .map(member -> member.name() + " "
                                + occupancy
                                        .obstacle(component, member)
                                        .orElse("could move now, if you drain the node again")))
                .toList();
        if (!left.isEmpty()) {
            throw new PermanentFailure("left running on " + node + ": " + String.join("; ", left));
        }
        return Outcome.done("");
    }

    private static boolean mayLead(Component component, Member member) {
        return member.leads()
                || (component.primary().isEmpty() && component.database().topology() != Topology.LEADERLESS);
    }
}
