package dev.dbops.time;

import io.temporal.workflow.Workflow;
import java.time.Duration;

/** When one phase of a run must be over. Each phase makes its own, and only a pause moves it. */
public final class Deadline {
    private long millis;

    public Deadline(Duration fromNow) {
        millis = Workflow.currentTimeMillis() + fromNow.toMillis();
    }

    public Duration remaining() {
        return Duration.ofMillis(Math.max(0, millis - Workflow.currentTimeMillis()));
    }

    public void standStillDuring(Runnable pause) {
        Duration left = remaining();
        pause.run();
        millis = Workflow.currentTimeMillis() + left.toMillis();
    }
}
