package dev.dbops.plan;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Topology;
import dev.dbops.hazard.DataSafety;
import dev.dbops.hazard.Disturbance;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a step does to a cluster.
 *
 * @param changes whether a closed window pauses the operation before it
 * @param touchesPrimary whether it waits for --approval primary
 * @param component whose primary it touches; null if it may touch any component's
 * @param disturbances what {@link dev.dbops.hazard.Hazards} checks
 */
public record Impact(
        boolean changes, boolean touchesPrimary, @Nullable String component, List<Disturbance> disturbances) {
    public static final Impact NONE = new Impact(false, false, null, List.of());
    public static final Impact REPLICAS = new Impact(true, false, null, List.of());
    public static final Impact EVERYTHING = new Impact(true, true, null, List.of());

    public static Impact primaryOf(String component) {
        return new Impact(true, true, component, List.of());
    }

    /** Where the roles are not known, any member may be the primary. */
    public static Impact members(Component component, List<String> names) {
        return DataSafety.primaryStays(component, names) || component.database().topology() == Topology.LEADERLESS
                ? REPLICAS
                : primaryOf(component.name());
    }

    public Impact with(Disturbance... more) {
        List<Disturbance> all =
                Stream.concat(disturbances.stream(), Stream.of(more)).toList();
        return new Impact(changes, touchesPrimary, component, all);
    }
}
