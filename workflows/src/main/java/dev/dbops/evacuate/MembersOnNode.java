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
     * One database member on the node that is being drained.
     *
     * @param whyUnschedulable why the pod cannot move, such as "has spec.nodeName set in its template"; null if it can
     * @param caveat a risk in moving the member that dbops cannot check, or null
     * @param operatorSwitchesOver whether the operator moves a primary off a cordoned node once no replica is left there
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

    /** Returns the component's members that are on the node, in ordinal order. */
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

    /** Returns why the member must stay on the node, such as "has spec.nodeName set in its template", or empty if it can move. */
    Optional<Obstacle> whyUnschedulable(Component component, Member member) {
        int size = component.members().size();
        Database database = component.database();
        Optional<String> unschedulable = resident(member).map(Entry::whyUnschedulable);
        if (size == 1 && database.source() == null) {
            return Obstacle.of(unschedulable
                    .or(() -> resident(member).map(Entry::caveat))
                    .map(why -> "is the only member, and " + why)
                    .orElse("is the only member, so moving it is an outage; if that is acceptable, use dbops restart"));
        } else if (component.isReplaced(Workload.ReplacedBy.BY_DEPLOYMENT)) {
            return Obstacle.of(
                    "can be replaced only by a rollout of " + component.title() + "; use dbops restart to start one");
        } else if (size == 2 && database.topology() == Topology.QUORUM) {
            return Obstacle.of(
                    "is one of two members, and there is no quorum without it; scale to three members first");
        }
        Optional<String> noSwitchover =
                database.limitation(Limitation.NO_HANDOVER).filter(why -> member.leads());
        return database.limitation(Limitation.NO_SPARE_MEMBER)
                .map(why -> "cannot be taken down safely: " + why)
                .or(() -> unschedulable)
                .or(() -> noSwitchover.map(why -> "is the primary, and " + why))
                .map(Obstacle::new);
    }
    /** Returns the reason that the member cannot move right now, or empty if it can. A primary cannot move while all its replicas are on its node. */
    Optional<Obstacle> obstacle(Component component, Member member) {
        Optional<Obstacle> obstacle = whyUnschedulable(component, member);
        boolean stranded = obstacle.isEmpty() && member.leads() && holdsAllOf(component);
        return stranded
                ? Obstacle.of(
                        "is the primary, and no member elsewhere can take over, since all replicas are on the same node")
                : obstacle;
    }
}
