package dev.dbops.activities;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.time.Durations;
import java.time.Duration;

/** Ends a wait for several members if none has become healthy for as long as one member may take. */
final class StallTimer {
    private final Duration stall;
    private long best = -1;
    private Duration since = Duration.ZERO;

    StallTimer(Duration stall) {
        this.stall = stall;
    }

    void require(long healthy, String component, String seen) {
        if (healthy > best) {
            best = healthy;
            since = Heartbeat.spent();
        } else if (Heartbeat.spent().minus(since).compareTo(stall) > 0) {
            throw new PermanentFailure("waited " + Durations.format(stall) + " for the next member of " + component
                    + " to be healthy, but " + Failures.cause(seen) + Failures.NEXT
                    + Failures.advice(seen).orElse("if it is only slow, give a longer --member-timeout"));
        }
    }
}
