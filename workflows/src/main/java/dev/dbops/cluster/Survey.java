package dev.dbops.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The results of a component's data-safety checks. These checks are slower than reading roles and health, so they run only during
 * planning, before a step that could lose data, and at the end of an operation.
 *
 * @param unsaved by member, why deleting its pod may lose its data, such as "runs a storage engine that keeps its data in memory only"
 * @param hazards all hazards of the component, from which {@code Hazards} picks those that apply to a given plan
 * @param writesAwait what commits are currently blocked on, if the cause may be transient
 * @param stop the state that {@code dbops stop} saved, or null if the component is not stopped
 */
public record Survey(
        Map<String, String> unsaved,
        List<Hazard> hazards,
        @Nullable WriteQuorum writeQuorum,
        @Nullable String writesAwait,
        @Nullable StopRecord stop,
        List<MemberHazard> memberHazards) {
    /** A hazard that applies only if the operation does {@code event}, such as an eviction, to this member. A running primary does not remove it. */
    public record MemberHazard(String member, Event event, Hazard hazard) {}

    /** Something that an operation can do to one member. */
    public enum Event {
        /** The member's database server starts again, after an eviction, a controller's rollout, a stop or a rebuild. */
        NEXT_START,
        /** The member's pod is evicted, and its replacement must be scheduled right away. */
        EVICTION,
        /** The member may be promoted to primary without being restarted first. */
        PROMOTION,
        /** The member is removed by scaling in. */
        REMOVAL,
        /** The member's data is deleted by {@code dbops rebuild}. */
        DISCARD
    }

    public Survey(
            Map<String, String> unsaved,
            List<Hazard> hazards,
            @Nullable WriteQuorum writeQuorum,
            @Nullable String writesAwait,
            @Nullable StopRecord stop) {
        this(unsaved, hazards, writeQuorum, writesAwait, stop, List.of());
    }
    /** The reason in {@code unsaved} for a member that has a persistent volume, but has hung. */
    public static final String HUNG_WITH_WRITES = "has hung and may be the primary, with writes that no replica has";

    /** The check results for a component that stores no data, and so has no hazards. */
    public static final Survey STATELESS = of(Map.of(), List.of());

    /**
     * The number of members, including the primary, that must be up for the database to accept writes.
     *
     * @param setting the database setting that requires this number, such as "min-replicas-to-write 1"
     * @param followsSize whether the number is a majority, and so shrinks when a member is removed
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

    /** Returns a copy without the hazards about losing data, for a workload that is annotated as stateless. */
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

    /** Returns the reason that the database cannot accept writes, or empty if it can. */
    public Optional<String> writeProblem() {
        List<Hazard> blocking = hazards(HazardCode.BLOCKS_WRITES);
        return blocking.isEmpty()
                ? Optional.ofNullable(writesAwait)
                : Optional.of(blocking.get(0).message());
    }
}
