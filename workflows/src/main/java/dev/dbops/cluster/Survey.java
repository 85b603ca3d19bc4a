package dev.dbops.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What closer questioning of a component shows. It costs more than a look at roles and health, so it is made for a plan,
 * before data could be lost, and at the end.
 *
 * @param unsaved by member, why what it holds may not outlive its pod, as the end of a sentence that begins with its name
 * @param hazards those that hold whatever is planned. The judge of a plan picks the ones that it would meet.
 * @param writesAwait what commits are waiting for just now, where that may come by itself
 * @param stop what the last stop recorded, while the component is stopped
 */
public record Survey(
        Map<String, String> unsaved,
        List<Hazard> hazards,
        @Nullable WriteQuorum writeQuorum,
        @Nullable String writesAwait,
        @Nullable StopRecord stop,
        List<MemberHazard> memberHazards) {
    /** A hazard that only a plan which does this to this member meets, whether or not a primary stays. */
    public record MemberHazard(String member, Event event, Hazard hazard) {}

    /** What a plan can do to one member. */
    public enum Event {
        /** Its server starts again: after an eviction, a controller's rollout, a stop or a rebuild. */
        NEXT_START,
        /** Its pod is replaced, and the new one must be scheduled at once. */
        EVICTION,
        /** It may be made primary, as it runs now. */
        PROMOTION,
        /** It is scaled away. */
        REMOVAL,
        /** A rebuild throws its data away. */
        DISCARD
    }

    /** One with no hazard of a single member. */
    public Survey(
            Map<String, String> unsaved,
            List<Hazard> hazards,
            @Nullable WriteQuorum writeQuorum,
            @Nullable String writesAwait,
            @Nullable StopRecord stop) {
        this(unsaved, hazards, writeQuorum, writesAwait, stop, List.of());
    }
    /** For members that hold nothing. */
    public static final Survey STATELESS = of(Map.of(), List.of());

    /**
     * How many members the database needs in order to take writes, the primary included.
     *
     * @param setting what makes it so, such as "min-replicas-to-write 1"
     * @param followsSize whether it is a majority, which a member that leaves for good no longer counts towards
     */
    public record WriteQuorum(int members, String setting, boolean followsSize) {
        public WriteQuorum(int members, String setting) {
            this(members, setting, false);
        }
    }

    public static Survey of(Map<String, String> unsaved, List<Hazard> hazards) {
        return new Survey(unsaved, hazards, null, null, null);
    }

    public Survey withUnsaved(Map<String, String> all) {
        return new Survey(all, hazards, writeQuorum, writesAwait, stop, memberHazards);
    }

    /** For members whose data is said not to matter. */
    public Survey withNothingToLose() {
        Predicate<Hazard> stays = hazard -> !hazard.is(HazardCode.DATA_LOSS) && !hazard.is(HazardCode.NOT_REPLICATED);
        return new Survey(
                Map.of(),
                hazards.stream().filter(stays).toList(),
                writeQuorum,
                writesAwait,
                stop,
                memberHazards.stream().filter(each -> stays.test(each.hazard())).toList());
    }

    public Survey plusHazards(List<Hazard> more) {
        return new Survey(
                unsaved,
                Stream.concat(hazards.stream(), more.stream()).toList(),
                writeQuorum,
                writesAwait,
                stop,
                memberHazards);
    }

    public Survey plusMemberHazards(List<MemberHazard> more) {
        return new Survey(
                unsaved,
                hazards,
                writeQuorum,
                writesAwait,
                stop,
                Stream.concat(memberHazards.stream(), more.stream()).toList());
    }

    public List<Hazard> hazards(Event event, List<String> members) {
        return memberHazards.stream()
                .filter(each -> each.event() == event && members.contains(each.member()))
                .map(MemberHazard::hazard)
                .distinct()
                .toList();
    }

    public List<Hazard> hazards(HazardCode kind) {
        return hazards.stream().filter(hazard -> hazard.is(kind)).toList();
    }

    /** Why the database cannot take writes, if it cannot. */
    public Optional<String> writeProblem() {
        return hazards(HazardCode.BLOCKS_WRITES).stream()
                .map(Hazard::message)
                .findFirst()
                .or(() -> Optional.ofNullable(writesAwait));
    }
}
