package dev.dbops.starter.schedule;

import dev.dbops.operation.Phase;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A schedule, as {@code dbops schedule} prints it with -o json.
 *
 * @param operation one line, such as "stop default/dev-db"
 * @param missed how many runs were skipped because Temporal was down
 */
public record ScheduleStatus(
        String name,
        String cron,
        String zone,
        String operation,
        String createdBy,
        boolean paused,
        List<Instant> nextRuns,
        @Nullable LastRun lastRun,
        long missed) {

    /** The schedule's latest run. {@code phase} is null if the run is older than Temporal's retention period. */
    public record LastRun(String id, Instant at, @Nullable Phase phase, String message) {}
}
