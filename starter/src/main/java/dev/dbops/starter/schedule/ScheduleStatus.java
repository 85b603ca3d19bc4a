package dev.dbops.starter.schedule;

import dev.dbops.operation.Phase;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A schedule as its users see it, and the output of -o json.
 *
 * @param operation one line, such as "stop default/dev-db"
 * @param missed how many runs Temporal dropped after an outage of its own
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

    /**
     * The latest run.
     *
     * @param phase null once Temporal no longer keeps it
     */
    public record LastRun(String id, Instant at, @Nullable Phase phase, String message) {}
}
