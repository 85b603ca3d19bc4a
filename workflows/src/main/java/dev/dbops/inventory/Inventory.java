package dev.dbops.inventory;

import dev.dbops.cluster.BackupAges;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.describe.Description;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of the list of clusters, sorted by namespace and then by name.
 *
 * @param warnings messages about resources that the worker has no RBAC permission to list, so that clusters may be missing
 * @param next the cursor for the next page, if there is one
 */
public record Inventory(
        String server,
        List<Item> items,
        List<String> warnings,
        @Nullable ClusterRef next) {
    /**
     * One cluster in the list. A cluster that could not be read is reported as unhealthy, with null platform and state.
     *
     * @param healthy whether the database was queried and has no problem; Ready pods alone are not enough
     * @param problem what is wrong with the cluster, or null if nothing is known to be
     * @param queue operation ids, the running one first
     * @param backups null if the cluster has no backup
     */
    public record Item(
            String namespace,
            String cluster,
            @Nullable String platform,
            @Nullable String state,
            boolean healthy,
            @Nullable String problem,
            List<Description.ComponentView> components,
            List<String> queue,
            @Nullable BackupAges backups) {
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
                    seen.queue(),
                    seen.backups());
        }

        /** Returns whether every running database in the cluster was queried. Deployments with no database, such as proxies and exporters, are ignored. */
        private static boolean checked(Description seen) {
            return seen.components().stream().anyMatch(Description.ComponentView::checked)
                    && seen.components().stream()
                            .allMatch(component -> component.checked()
                                    || (component.engine().equals("none")
                                            && component.workload().startsWith("Deployment "))
                                    || component.replicas() == 0);
        }

        public static Item unread(String namespace, String cluster, String why) {
            return new Item(
                    namespace, cluster, null, null, false, "could not be read: " + why, List.of(), List.of(), null);
        }
    }
}
