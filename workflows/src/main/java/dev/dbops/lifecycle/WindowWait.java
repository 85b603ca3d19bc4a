package dev.dbops.lifecycle;

import dev.dbops.cluster.Cluster;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Refusal;
import dev.dbops.hold.Hold;
import dev.dbops.hold.Holds;
import dev.dbops.hold.Window;
import dev.dbops.time.Durations;
import dev.dbops.time.Times;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Waits for the operation's time, and for its window or the cluster's. */
final class WindowWait {
    private final Holds holds;
    private final Progress progress;

    WindowWait(Holds holds, Progress progress) {
        this.holds = holds;
        this.progress = progress;
    }

    /** What keeps the operation from changing the cluster just now, if anything does. */
    Optional<Hold> obstacle(Cluster cluster) {
        Instant now = Progress.now();
        Instant earliest = holds.at() != null && holds.at().isAfter(now) ? holds.at() : now;
        // Recorded, since a later Java may know other rules for the zone.
        return window(cluster)
                .map(window -> new Hold(
                        Hold.Kind.WINDOW,
                        "the window " + window,
                        now,
                        Workflow.sideEffect(Instant.class, () -> window.nextOpen(earliest))))
                .or(() -> Optional.of(new Hold(Hold.Kind.TIME, "its time", now, earliest)))
                .filter(hold -> hold.until().isAfter(now));
    }

    /** Looks at the clock again on waking: an outage may have outlasted the window. */
    void await(Cluster cluster) {
        for (Optional<Hold> next = obstacle(cluster); next.isPresent(); next = obstacle(cluster)) {
            Hold hold = next.get();
            progress.hold(hold);
            Workflow.sleep(Duration.between(hold.since(), hold.until()).plusMillis(1));
            Duration late = Duration.between(hold.until(), Progress.now());
            if (hold.kind() == Hold.Kind.TIME && late.compareTo(holds.maxDelay()) > 0) {
                throw new Refusal("its time, " + Times.format(hold.until()) + ", was missed by "
                        + Durations.format(late) + " in an outage, and --max-delay is "
                        + Durations.format(holds.maxDelay()) + "; submit it again");
            }
            progress.release("its time has come");
        }
    }

    List<String> notes(Cluster cluster) {
        return obstacle(cluster).stream()
                .map(hold -> "it waits for " + hold.awaited() + ", until " + Times.format(hold.until())
                        + (hold.kind() == Hold.Kind.WINDOW && holds.window() == null ? "; --now overrides that" : ""))
                .toList();
    }

    private Optional<Window> window(Cluster cluster) {
        if (holds.window() != null || holds.now()) {
            return Optional.ofNullable(holds.window());
        }
        String advice = "; mend the annotation " + Window.ANNOTATION + ", or give --window or --now";
        if (cluster.windows().size() > 1) {
            throw new Refusal(cluster.ref() + " has several windows: " + Names.list(cluster.windows()) + advice);
        }
        try {
            return cluster.windows().stream().findFirst().map(Window::parse);
        } catch (Refusal unreadable) {
            throw new Refusal(unreadable.getMessage() + advice);
        }
    }
}
