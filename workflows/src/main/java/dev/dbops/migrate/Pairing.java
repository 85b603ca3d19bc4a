package dev.dbops.migrate;

import dev.dbops.cluster.Quantities;
import dev.dbops.time.Times;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Two clusters between which a migration replicates, as {@code dbops describe} shows them.
 *
 * @param live the cluster that has the clients
 * @param standby the cluster that is fenced, and follows the other
 * @param copying whether the clients have never been moved
 * @param walLagBytes how much WAL the standby has yet to confirm, or null if that is unknown
 * @param keptWalBytes how much WAL the live cluster keeps for the standby, or null if that is unknown
 * @param until when the way back ends, or null before the first cut-over
 * @param operation the id of the operation that is working on the two, if any
 */
public record Pairing(
        String id,
        String live,
        String standby,
        boolean copying,
        @Nullable Long walLagBytes,
        @Nullable Long keptWalBytes,
        @Nullable Instant until,
        @Nullable String operation,
        @Nullable String problem) {

    public String otherThan(String cluster) {
        return cluster.equals(live) ? standby : live;
    }

    public String describe() {
        return live + " has the clients, and " + standby
                + (copying
                        ? " is being copied from it"
                        : problem == null ? " is fenced and follows it" : " is its standby")
                + (walLagBytes == null ? "" : "; lag " + Quantities.formatBytes(walLagBytes))
                + (keptWalBytes == null ? "" : ", WAL kept " + Quantities.formatBytes(keptWalBytes))
                + (until == null ? "" : "; the way back ends at " + Times.format(until))
                + (operation == null ? "" : "; " + operation + " is running")
                + (problem == null ? "" : "; PROBLEM: " + problem);
    }
}
