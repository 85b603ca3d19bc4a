package dev.dbops.evacuate;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.plan.StepContext;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The members of one cluster's databases that are on a node. Its other pods, such as a pooler's, are not dbops' to move. */
public record Occupancy(String node, boolean cordoned, List<Resident> residents) {
    /**
     * One such member. Each text ends a sentence that begins with its name.
     *
     * @param whyUnschedulable why its pod would not be scheduled elsewhere, if it would not
     * @param caveat what is taken on trust in moving it
     * @param operatorSwitchesOver whether its operator moves a primary off a cordoned node once no replica is left there
     */
    public record Resident(
            String component,
            String member,
            @JsonAlias("tie") @Nullable String whyUnschedulable,
            @Nullable String caveat,
            boolean operatorSwitchesOver) {}

    static Occupancy read(StepContext context, String node) {
        return context.activities(OccupancyActivities.class).readOccupancy(context.cluster(), node);
    }

    /** Those of the component, by seniority. */
    List<Member> of(Component component) {
        return component.members().stream()
                .filter(member -> resident(member).isPresent())
                .toList();
    }

    Optional<Resident> resident(Member member) {
        return residents.stream()
                .filter(resident -> resident.member().equals(member.name()))
                .findFirst();
    }

    boolean holdsAllOf(Component component) {
        return of(component).size() == component.members().size();
    }

    boolean operatorSwitchesOver(Component component) {
        return residents.stream()
                .anyMatch(resident -> resident.component().equals(component.name()) && resident.operatorSwitchesOver());
    }

    /** Why this member is left running where it is, whatever its role. */
    Optional<String> whyUnschedulable(Component component, Member member) {
        int size = component.members().size();
        if (size == 1) {
            return Optional.of(resident(member)
                    .map(lone -> lone.whyUnschedulable() != null ? lone.whyUnschedulable() : lone.caveat())
                    .map(why -> "is the only member, and " + why)
                    .orElse("is the only member, so moving it is an outage, which dbops restart makes if you ask"));
        } else if (component.workload().rollout() == Workload.ReplacedBy.BY_DEPLOYMENT) {
            return Optional.of(
                    "is replaced only by " + component.workload().title() + ", which dbops restart has roll");
        } else if (size == 2 && component.database().topology() == Topology.QUORUM) {
            return Optional.of("is one of two members, and there is no quorum without it");
        }
        return component
                .database()
                .limitation(Limitation.NO_SPARE_MEMBER)
                .map(why -> "cannot be spared: " + why)
                .or(() -> resident(member).map(Resident::whyUnschedulable))
                .or(() -> component
                        .database()
                        .limitation(Limitation.NO_HANDOVER)
                        .filter(why -> member.leads())
                        .map(why -> "is the primary, and " + why));
    }

    /** The same, for a member whose turn has come. */
    Optional<String> obstacle(Component component, Member member) {
        return whyUnschedulable(component, member)
                .or(() -> member.leads() && holdsAllOf(component)
                        ? Optional.of("is the primary, and no member elsewhere can take over")
                        : Optional.empty());
    }
}
