package dev.dbops.evacuate;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Database;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.plan.StepContext;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One cluster's database members on a node. dbops does not move the cluster's other pods, such as PgBouncer's. */
public record MembersOnNode(String node, boolean cordoned, List<Entry> residents) {
    /**
     * One such member. Each text ends a sentence that begins with its name.
     *
     * @param whyUnschedulable why its pod would not be scheduled elsewhere, if it would not
     * @param caveat a risk in moving it that dbops cannot check
     * @param operatorSwitchesOver whether its operator moves a primary off a cordoned node once no replica is left there
     */
    public record Entry(
            String component,
            String member,
            @JsonAlias("tie") @Nullable String whyUnschedulable,
            @Nullable String caveat,
            boolean operatorSwitchesOver) {}

    static MembersOnNode read(StepContext context, String node) {
        return context.activities(MembersOnNodeActivities.class).readOccupancy(context.cluster(), node);
    }

    /** The component's members on the node, in ordinal order. */
    List<Member> of(Component component) {
        return component.membersWhere(member -> resident(member).isPresent());
    }

    Optional<Entry> resident(Member member) {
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

    /** Why this member must stay on the node. The text ends a sentence that begins with its name. */
    Optional<Obstacle> whyUnschedulable(Component component, Member member) {
        int size = component.members().size();
        Database database = component.database();
        Optional<String> unschedulable = resident(member).map(Entry::whyUnschedulable);
        if (size == 1) {
            return Obstacle.of(unschedulable
                    .or(() -> resident(member).map(Entry::caveat))
                    .map(why -> "is the only member, and " + why)
                    .orElse("is the only member, so moving it is an outage; if that is acceptable, use dbops restart"));
        } else if (component.isReplaced(Workload.ReplacedBy.BY_DEPLOYMENT)) {
            return Obstacle.of("is replaced only by " + component.title() + "; use dbops restart to roll it");
        } else if (size == 2 && database.topology() == Topology.QUORUM) {
            return Obstacle.of("is one of two members, and there is no quorum without it");
        }
        Optional<String> noSwitchover =
                database.limitation(Limitation.NO_HANDOVER).filter(why -> member.leads());
        return database.limitation(Limitation.NO_SPARE_MEMBER)
                .map(why -> "cannot be spared: " + why)
                .or(() -> unschedulable)
                .or(() -> noSwitchover.map(why -> "is the primary, and " + why))
                .map(Obstacle::new);
    }
    /** Like {@link #whyUnschedulable}, for a member that is about to move, which a primary can only if another can take over. */
    Optional<Obstacle> obstacle(Component component, Member member) {
        Optional<Obstacle> obstacle = whyUnschedulable(component, member);
        boolean stranded = obstacle.isEmpty() && member.leads() && holdsAllOf(component);
        return stranded ? Obstacle.of("is the primary, and no member elsewhere can take over") : obstacle;
    }
}
