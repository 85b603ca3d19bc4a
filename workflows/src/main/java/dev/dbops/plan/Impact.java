package dev.dbops.plan;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Topology;
import dev.dbops.hazard.DataSafety;
import dev.dbops.hazard.Disturbance;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes how one step of a plan affects a cluster.
 *
 * @param changes whether the step changes anything, and so must wait for the maintenance window
 * @param touchesPrimary whether the step affects a primary, and so must wait for approval under --approval primary
 * @param component the component whose primary is affected; null if the step may affect any primary
 * @param disturbances the restarts, switchovers and other effects that {@link dev.dbops.hazard.Hazards} checks for risks
 */
public record Impact(
        boolean changes, boolean touchesPrimary, @Nullable String component, List<Disturbance> disturbances) {
    public static final Impact NONE = new Impact(false, false, null, List.of());
    public static final Impact REPLICAS = new Impact(true, false, null, List.of());
    public static final Impact EVERYTHING = new Impact(true, true, null, List.of());

    public static Impact primaryOf(String component) {
        return new Impact(true, true, component, List.of());
    }

    /** Returns the impact of a step that disrupts the named members. If their roles are unknown, assumes that one of them is the primary. */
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
