package dev.dbops.hazard;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Workload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks that the data survives when pods are deleted. The data must be on a persistent volume, or on a primary that stays up. A
 * replica that stays up is not enough: a member that comes back empty could become primary, and the replica would then copy its
 * empty data set.
 */
public final class DataSafety {
    private static final String GIVE_IT_A_VOLUME =
            "first configure the database to save its data to a persistent volume";

    private DataSafety() {}

    /** Returns whether the component has a primary that is not among the members being taken down. */
    public static boolean primaryStays(Component component, List<String> going) {
        return component
                .upstream()
                .filter(primary -> !going.contains(primary.name()))
                .isPresent();
    }

    /** Returns a data-loss hazard if evicting these members' pods now would lose data, and otherwise empty. */
    public static Optional<Hazard> ofEvicting(Component component, List<String> going) {
        return (primaryStays(component, going) ? Optional.<Hazard>empty() : ofReplacing(component, going))
                .or(() -> lossAt(Survey.Event.NEXT_START, component, going));
    }

    /** Returns a risk of evicting the pods that the user has not allowed with --accept, or empty. Runs before each eviction, as the plan may be stale. */
    public static Optional<Hazard> beforeEvicting(Component component, List<String> going, List<String> accepted) {
        return Stream.concat(ofEvicting(component, going).stream(), hazardsAt(Survey.Event.EVICTION, component, going))
                .filter(hazard -> hazard.acceptedIfIn(accepted).refuses())
                .findFirst();
    }

    private static Stream<Hazard> hazardsAt(Survey.Event event, Component component, List<String> members) {
        return requireNonNullElse(component.survey(), Survey.STATELESS).hazards(event, members).stream();
    }

    private static Optional<Hazard> lossAt(Survey.Event event, Component component, List<String> members) {
        return hazardsAt(event, component, members)
                .filter(hazard -> hazard.is(HazardCode.DATA_LOSS))
                .findFirst();
    }

    /** Returns a data-loss hazard if replacing these members' pods would lose data, assuming that no primary stays up. */
    public static Optional<Hazard> ofReplacing(Component component, List<String> going) {
        Survey survey = component.survey();
        if (survey == null) {
            return loss("dbops could not determine where " + component.name() + " stores its data", "try again");
        }
        boolean allGo = going.containsAll(component.memberNames());
        for (String member : going) {
            if (survey.unsaved().containsKey(member)) {
                String cause = member + " " + survey.unsaved().get(member) + ", and no other member ";
                if (!allGo && component.includesFixedPrimary(going)) {
                    return loss(
                            cause + "can take over, so the replicas would copy whatever it starts with",
                            GIVE_IT_A_VOLUME);
                } else if (allGo || !component.hasRoles()) {
                    return loss(
                            cause + (allGo ? "stays up with the data" : "is known to have a copy"), GIVE_IT_A_VOLUME);
                }
                return loss(
                        cause
                                + "is known to be primary, so if it restarts without its data, the other members could replicate from it and lose theirs",
                        "wait until dbops describe shows a primary");
            }
        }
        return allGo ? survey.hazards(HazardCode.DATA_LOSS).stream().findFirst() : Optional.empty();
    }

    /** Returns a data-loss hazard if removing these members by scaling in would lose data, assuming that no primary stays up. */
    public static Optional<Hazard> ofRemoving(Component component, List<String> going) {
        boolean deleted = component.has(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED)
                || component.has(Workload.Trait.RETIRES_CLAIMS);
        return deleted ? pvcsDeleted(component, going) : ofReplacing(component, going);
    }

    /**
     * Returns a data-loss hazard if deleting this replica's data for a rebuild could lose data. A replica that is still
     * replicating shows that the primary has the data. If several replicas have all stopped replicating, the primary may have
     * come back empty.
     */
    public static Optional<Hazard> ofDiscarding(Component component, String name) {
        List<Member> following = component.membersWhere(member -> !member.leads() && member.replicating());
        String primary = component.upstream().map(Member::name).orElse("the primary");
        if (following.isEmpty()
                && component.membersWhere(member -> !member.leads()).size() > 1) {
            return loss(
                    "no replica follows " + primary + ", so the primary may be at fault, and " + name
                            + " may have the last good copy",
                    "check that " + primary + " has the data");
        }
        Map<String, String> unsaved =
                requireNonNullElse(component.survey(), Survey.STATELESS).unsaved();
        if (unsaved.containsKey(primary)
                && !unsaved.containsKey(name)
                && following.stream().allMatch(other -> other.name().equals(name) || other.role() == Role.ARBITER)) {
            return loss(
                    primary + " " + unsaved.get(primary) + ", so " + name + " has the only durable copy",
                    GIVE_IT_A_VOLUME);
        }
        return lossAt(Survey.Event.DISCARD, component, List.of(name));
    }

    public static Optional<Hazard> ofStopping(Component component) {
        return component.has(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED)
                ? pvcsDeleted(component, component.memberNames())
                : ofEvicting(component, component.memberNames());
    }

    private static Optional<Hazard> pvcsDeleted(Component component, List<String> going) {
        return loss(
                component.title() + " deletes its PVCs when scaled down, so the data of " + Names.list(going)
                        + " would be lost",
                "set persistentVolumeClaimRetentionPolicy.whenScaled to Retain first");
    }

    private static Optional<Hazard> loss(String message, String remedy) {
        return Optional.of(HazardCode.DATA_LOSS.of(message, remedy));
    }
}
