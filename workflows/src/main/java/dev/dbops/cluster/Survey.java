package dev.dbops.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The results of the detailed checks of a component. They cost more than reading roles and health, so they run only
 * for planning, before a step that could lose data, and at the end.
 *
 * @param unsaved by member, why its data may not survive its pod, as the end of a sentence that begins with its name
 * @param hazards those that do not depend on the plan. {@code Hazards} picks the ones that a plan would run into.
 * @param writesAwait what commits are waiting for right now, if that may be transient
 * @param stop what the last stop recorded, while the component is stopped
 */
public record Survey(
        Map<String, String> unsaved,
        List<Hazard> hazards,
        @Nullable WriteQuorum writeQuorum,
        @Nullable String writesAwait,
        @Nullable StopRecord stop,
        List<MemberHazard> memberHazards) {
    /** A hazard that applies only if the plan causes this event on this member, whether or not a primary stays up. */
    public record MemberHazard(String member, Event event, Hazard hazard) {}

    /** What a plan can do to one member. */
    public enum Event {
        /** Its server starts again: after an eviction, a controller's rollout, a stop or a rebuild. */
        NEXT_START,
        /** Its pod is replaced, and the new one must be scheduled at once. */
        EVICTION,
        /** It may be promoted to primary without a restart. */
        PROMOTION,
        /** A scale-in removes it. */
        REMOVAL,
        /** A rebuild throws its data away. */
        DISCARD
    }

    /** A survey with no member hazards. */
    public Survey(
            Map<String, String> unsaved,
            List<Hazard> hazards,
            @Nullable WriteQuorum writeQuorum,
            @Nullable String writesAwait,
            @Nullable StopRecord stop) {
        this(unsaved, hazards, writeQuorum, writesAwait, stop, List.of());
    }
    /** For members that store no data. */
    public static final Survey STATELESS = of(Map.of(), List.of());

    /**
     * How many members the database needs in order to take writes, the primary included.
     *
     * @param setting what makes it so, such as "min-replicas-to-write 1"
     * @param followsSize whether it is a majority, and so shrinks when a member is removed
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

    /** For a workload that is annotated as stateless. */
    public Survey withNothingToLose() {
        Predicate<Hazard> stays = hazard -> !hazard.is(HazardCode.DATA_LOSS) && !hazard.is(HazardCode.NOT_REPLICATED);
        List<MemberHazard> ofMembers =
                memberHazards.stream().filter(each -> stays.test(each.hazard())).toList();
        return new Survey(Map.of(), hazards.stream().filter(stays).toList(), writeQuorum, writesAwait, stop, ofMembers);
    }

    public Survey plusHazards(List<Hazard> more) {
        List<Hazard> all = Stream.concat(hazards.stream(), more.stream()).toList();
        return new Survey(unsaved, all, writeQuorum, writesAwait, stop, memberHazards);
    }

    public Survey plusMemberHazards(List<MemberHazard> more) {
        List<MemberHazard> all =
                Stream.concat(memberHazards.stream(), more.stream()).toList();
        return new Survey(unsaved, hazards, writeQuorum, writesAwait, stop, all);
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
        List<Hazard> blocking = hazards(HazardCode.BLOCKS_WRITES);
        return blocking.isEmpty()
                ? Optional.ofNullable(writesAwait)
                : Optional.of(blocking.get(0).message());
    }
}
