package dev.dbops.hazard;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Workload;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Answers one question: where will the data be once these pods have gone? It must be on a persistent volume, or on a
 * primary that stays. A replica that stays is not enough: a member that returned empty could lead, and the replica would copy it.
 */
public final class DataSafety {
    private static final String GIVE_IT_A_VOLUME = "have it save its data to a persistent volume first";

    private DataSafety() {}

    /** Whether a primary that is not among these members has the data, which needs no survey to tell. */
    public static boolean primaryStays(Component component, List<String> going) {
        return component
                .primary()
                .filter(primary -> !going.contains(primary.name()))
                .isPresent();
    }

    /** The loss, if these pods were replaced as things stand. */
    public static Optional<Hazard> ofEvicting(Component component, List<String> going) {
        return (primaryStays(component, going) ? Optional.<Hazard>empty() : ofReplacing(component, going))
                .or(() -> lossAt(Survey.Event.NEXT_START, component, going));
    }

    /** What must not be so at the moment of an eviction, whatever the plan found earlier. */
    public static Optional<Hazard> beforeEvicting(Component component, List<String> going, List<String> accepted) {
        return Stream.concat(
                        ofEvicting(component, going).stream(),
                        Stream.ofNullable(component.survey())
                                .flatMap(survey -> survey.hazards(Survey.Event.EVICTION, going).stream()))
                .filter(hazard -> hazard.acceptedIfIn(accepted).refuses())
                .findFirst();
    }

    private static Optional<Hazard> lossAt(Survey.Event event, Component component, List<String> members) {
        return Stream.ofNullable(component.survey())
                .flatMap(survey -> survey.hazards(event, members).stream())
                .filter(hazard -> hazard.is(HazardCode.DATA_LOSS))
                .findFirst();
    }

    /** The loss, if these pods were replaced with no primary staying. */
    public static Optional<Hazard> ofReplacing(Component component, List<String> going) {
        Survey survey = component.survey();
        if (survey == null) {
            return Optional.of(
                    HazardCode.DATA_LOSS.of("where " + component.name() + " keeps its data is unknown", "try again"));
        }
        boolean allGo = going.containsAll(component.memberNames());
        return going.stream()
                .filter(survey.unsaved()::containsKey)
                .findFirst()
                .map(member -> HazardCode.DATA_LOSS.of(
                        member + " " + survey.unsaved().get(member) + ", and "
                                + (allGo
                                        ? "no other member stays up with the data"
                                        : !component.hasRoles()
                                                ? "no other member is known to have a copy"
                                                : "no other member is known to be primary, so the others could copy it when it returns without the data"),
                        allGo || !component.hasRoles()
                                ? GIVE_IT_A_VOLUME
                                : "wait until dbops describe shows a primary"))
                .or(() -> survey.hazards(HazardCode.DATA_LOSS).stream()
                        .filter(hazard -> allGo)
                        .findFirst());
    }

    /** The loss, if these members were scaled away with no primary staying. */
    public static Optional<Hazard> ofRemoving(Component component, List<String> going) {
        boolean deleted = component.workload().has(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED)
                || component.workload().has(Workload.Trait.RETIRES_CLAIMS);
        return deleted ? Optional.of(claimsDeleted(component, going)) : ofReplacing(component, going);
    }

    /**
     * The loss, if this replica's data were thrown away. Another replica that follows the primary vouches for it. Where several
     * have all stopped following, it may be the primary that came back empty.
     */
    public static Optional<Hazard> ofDiscarding(Component component, String name) {
        List<String> following = component.members().stream()
                .filter(member -> !member.leads() && member.replicating())
                .map(Member::name)
                .toList();
        String primary = component.primary().map(Member::name).orElse("the primary");
        if (following.isEmpty() && component.members().size() > 2) {
            return Optional.of(HazardCode.DATA_LOSS.of(
                    "no replica follows " + primary + ", so it may be the one that is wrong, and " + name
                            + " a last good copy",
                    "see that " + primary + " has the data"));
        }
        return Optional.ofNullable(component.survey())
                .map(Survey::unsaved)
                .filter(unsaved -> unsaved.containsKey(primary) && !unsaved.containsKey(name))
                .filter(unsaved -> following.stream()
                        .allMatch(other -> other.equals(name)
                                || component.member(other).orElseThrow().role() == Role.ARBITER))
                .map(unsaved -> HazardCode.DATA_LOSS.of(
                        primary + " " + unsaved.get(primary) + ", so " + name + " has the only lasting copy",
                        GIVE_IT_A_VOLUME))
                .or(() -> lossAt(Survey.Event.DISCARD, component, List.of(name)));
    }

    public static Optional<Hazard> ofStopping(Component component) {
        return component.workload().has(Workload.Trait.DELETES_CLAIMS_WHEN_SCALED)
                ? Optional.of(claimsDeleted(component, component.memberNames()))
                : ofEvicting(component, component.memberNames());
    }

    private static Hazard claimsDeleted(Component component, List<String> going) {
        return HazardCode.DATA_LOSS.of(
                component.workload().title() + " deletes its volume claims when scaled down, so the data of "
                        + Names.list(going) + " would be lost",
                "set persistentVolumeClaimRetentionPolicy.whenScaled to Retain first");
    }
}
