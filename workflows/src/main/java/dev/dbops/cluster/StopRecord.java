package dev.dbops.cluster;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a stop leaves in an annotation for the next start, which can no longer ask the database.
 *
 * @param primary null where there was none
 * @param claims the volume claims that held the data
 * @param discarded whether the stop was told to go ahead although it lost the data
 * @param positions where the data stood; none where the database could not be asked, or an earlier release stopped it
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
