package dev.dbops.operation;

import org.jspecify.annotations.Nullable;

/**
 * The result of a restore, or of a drill that passed.
 *
 * @param cluster the new cluster, or the scratch cluster that has been removed
 * @param backup the backup's name, or null for the newest one or a point in time
 * @param restoreSeconds the time spent creating the cluster, waiting for it and loading the backup
 * @param dataAgeSeconds the age of the restored data when it was checked, or null if dbops does not know when the backup was taken
 * @param host null for a drill, like {@code port} and {@code manifests}
 * @param manifests the ConfigMap that holds the new cluster's manifests, which may contain passwords and so stay out of Temporal
 */
public record Restored(
        String cluster,
        @Nullable String backup,
        double restoreSeconds,
        @Nullable Long dataAgeSeconds,
        int databases,
        int tables,
        @Nullable String host,
        @Nullable Integer port,
        @Nullable String manifests) {
    /** The key of the manifests in their ConfigMap. */
    public static final String MANIFESTS_KEY = "manifests.yaml";

    /** The annotation on that ConfigMap that names the operation which made it. */
    public static final String OPERATION = "dbops.dev/operation";

    public Restored at(String newHost, int newPort, String configMap) {
        return new Restored(
                cluster, backup, restoreSeconds, dataAgeSeconds, databases, tables, newHost, newPort, configMap);
    }
}
