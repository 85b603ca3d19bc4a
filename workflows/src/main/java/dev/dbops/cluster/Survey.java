package dev.dbops.cluster;

import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        @Nullable StopRecord stop) {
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
