package dev.dbops.cluster;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a stop stores in an annotation for the next start, which cannot query the stopped database.
 *
 * @param primary null where there was none
 * @param claims the PVCs that held the data
 * @param discarded whether the stop lost the data, with data-loss accepted
 * @param positions the replication positions; empty if the database could not be queried, or an earlier release stopped it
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
