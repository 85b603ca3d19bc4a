package dev.dbops.cluster;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state that {@code dbops stop} saves in an annotation, because {@code dbops start} cannot query a stopped database.
 *
 * @param primary the member that was primary, or null if there was none
 * @param claims the PVCs that held the data
 * @param discarded whether the stop lost the data, which the user allowed with --accept data-loss
 * @param positions the members' replication positions; empty if the database could not be queried, or an older dbops stopped it
 */
public record StopRecord(
        String operation,
        Instant at,
        @Nullable String primary,
        List<String> claims,
        boolean discarded,
        List<DataPosition> positions) {
    public String describe(String component) {
        return component + " was stopped by " + operation + " at " + at
                + (primary == null ? "" : ", when " + primary + " was primary")
                + (discarded ? "; data-loss was accepted then, so it may start empty" : "");
    }
}
