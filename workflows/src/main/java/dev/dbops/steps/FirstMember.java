package dev.dbops.steps;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Workload;
import dev.dbops.plan.Plan;
import java.util.Optional;

/** Where members start in order, the first comes back alone and takes the lead, so it must be the one that had it. */
public final class FirstMember {
    private FirstMember() {}

    /** For before all members go. That may be asked for in any state, so this does not insist. */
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
                .or(() -> Disruption.uncertainty(component))
                .or(() -> first.replicating() && first.ineligible() == null
                        ? Optional.empty()
                        : Optional.of(handOver.rule().objections(component)));
        return obstacle.map(reason -> Plan.EMPTY.note(
                        "the primary is not moved to " + first.name() + ", which stops last and starts first: "
                                + reason,
                        "primary-stays",
                        component.name()))
                .orElse(Plan.of(handOver));
    }
}
