package dev.dbops.inventory;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.describe.Description;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of clusters, by namespace and then by name.
 *
 * @param warnings what the worker lacks RBAC permission to list, so that clusters may be missing
 * @param next the cursor for the next page, if there is one
 */
public record Inventory(
        String server,
        List<Item> items,
        List<String> warnings,
        @Nullable ClusterRef next) {
    /**
     * A cluster, or the reason why it could not be read. One that could not be read is not healthy, and has no platform or state.
     *
     * @param healthy false, with no problem, where the pods are Ready and the database was not asked
     * @param problem what is wrong with it, if anything is known to be
     * @param queue operation ids, the running one first
     */
    public record Item(
            String namespace,
            String cluster,
            @Nullable String platform,
            @Nullable String state,
            boolean healthy,
            @Nullable String problem,
            List<Description.ComponentView> components,
            List<String> queue) {
        public static Item of(Description seen) {
            String problem = seen.components().stream()
                    .flatMap(component -> Stream.ofNullable(component.problem()))
                    .findFirst()
                    .orElse(null);
            return new Item(
                    seen.namespace(),
                    seen.cluster(),
                    seen.platform(),
                    seen.state(),
                    problem == null && checked(seen),
                    problem,
                    seen.components(),
                    seen.queue());
        }

        /** A proxy or an exporter next to the database has no database to query. */
        private static boolean checked(Description seen) {
            return seen.components().stream().anyMatch(Description.ComponentView::checked)
                    && seen.components().stream()
                            .allMatch(component -> component.checked()
                                    || (component.engine().equals("none")
                                            && component.workload().startsWith("Deployment "))
                                    || component.replicas() == 0);
        }

        public static Item unread(String namespace, String cluster, String why) {
            return new Item(namespace, cluster, null, null, false, "could not be read: " + why, List.of(), List.of());
        }
    }
}
