package dev.dbops.operation;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Topology;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a step disturbs, which decides whether an approval or a closed window holds the operation before it.
 *
 * @param component whose primary it touches; null where it may be any
 */
public record Reach(
        boolean changes, boolean touchesPrimary, @Nullable String component) {
    /** It only looks, or finishes what an earlier step began. It is never held. */
    public static final Reach NOTHING = new Reach(false, false, null);

    public static final Reach REPLICAS = new Reach(true, false, null);
    public static final Reach EVERYTHING = new Reach(true, true, null);

    public static Reach primaryOf(String component) {
        return new Reach(true, true, component);
    }

    /** Where the roles are not known, any member may be the primary. */
    public static Reach members(Component component, List<String> names) {
        boolean spared = component
                .primary()
                .filter(primary -> !names.contains(primary.name()))
                .isPresent();
        return spared || component.database().topology() == Topology.LEADERLESS
                ? REPLICAS
                : primaryOf(component.name());
    }
}
