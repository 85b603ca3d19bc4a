package dev.dbops.steps;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Workload;
import dev.dbops.plan.Plan;
import java.util.Optional;

/** Where members start in order, the first one comes up alone and becomes primary, so it must be the primary when they stop. */
public final class FirstMember {
    private FirstMember() {}

    /** Plans the switchover before all members stop. A stop is allowed in any state, so an impossible switchover only adds a note. */
    public static Plan becomesPrimary(Component component) {
        if (!component.hasRoles()
                || !component.workload().has(Workload.Trait.STOPS_IN_ORDER)
                || component.members().size() < 2) {
            return Plan.EMPTY;
        }
        Member first = component.members().get(0);
        if (first.leads()) {
            return Plan.EMPTY;
        }
        MovePrimary handOver = MovePrimary.to(component.name(), first.name());
        Optional<String> obstacle = component
                .database()
                .limitation(Limitation.NO_HANDOVER)
                .or(component::roleProblem)
                .or(() -> Disruption.uncertainty(component).map(Pending::reason))
                .or(() -> first.replicating() && first.ineligible() == null
                        ? Optional.empty()
                        : Optional.of(handOver.rule().objections(component)));
        if (obstacle.isEmpty()) {
            return Plan.of(handOver);
        }
        String note = "the primary is not moved to " + first.name() + ", which stops last and starts first: ";
        return Plan.EMPTY.note(note + obstacle.get(), "primary-stays", component.name());
    }
}
