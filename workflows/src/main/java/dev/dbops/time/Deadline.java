package dev.dbops.time;

import io.temporal.workflow.Workflow;
import java.time.Duration;

/** A deadline on Temporal's workflow clock. {@link #suspendDuring} extends the deadline by the length of a pause. */
public final class Deadline {
    private long millis;

    public Deadline(Duration fromNow) {
        millis = Workflow.currentTimeMillis() + fromNow.toMillis();
    }

    public Duration remaining() {
        return Duration.ofMillis(Math.max(0, millis - Workflow.currentTimeMillis()));
    }

    public void suspendDuring(Runnable pause) {
        Duration left = remaining();
        pause.run();
        millis = Workflow.currentTimeMillis() + left.toMillis();
    }
}
