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
import java.util.stream.Stream;

/** Waits for the start time (--at) and for the maintenance window. */
final class WindowWait {
    private final Holds holds;
    private final Progress progress;

    /** Whether the window does not apply yet, because the operation may start outside it. */
    private boolean deferred;

    WindowWait(Holds holds, Progress progress) {
        this.holds = holds;
        this.progress = progress;
    }

    void defer(boolean on) {
        deferred = on;
    }

    /** Returns the start time (--at) or maintenance window that the operation must wait for, or empty if it may run now. */
    Optional<Hold> nextHold(Cluster cluster) {
        Instant now = Progress.now();
        Instant earliest = holds.at() != null && holds.at().isAfter(now) ? holds.at() : now;
        Window window = window(cluster).filter(any -> !deferred).orElse(null);
        // Recorded as a Temporal side effect, because a replay on a newer JDK may have other time zone rules.
        Instant until = window == null ? earliest : Workflow.sideEffect(Instant.class, () -> window.nextOpen(earliest));
        Hold hold = window == null
                ? new Hold(Hold.Kind.TIME, "its start time", now, until)
                : new Hold(Hold.Kind.WINDOW, "the window " + window, now, until);
        return until.isAfter(now) ? Optional.of(hold) : Optional.empty();
    }

    /** Refuses a request that arrives too long after its start time, as one from git may. With a window of its own, it waits for that instead. */
    void requireStartNotMissed() {
        Instant at = holds.at();
        if (at != null && holds.window() == null && at.plus(holds.maxDelay()).isBefore(Progress.now())) {
            throw new Refusal("the start time, " + Times.format(at) + ", passed more than --max-delay ("
                    + Durations.format(holds.maxDelay()) + ") ago; submit it again with a time in the future");
        }
    }

    /** Sleeps until the start time or maintenance window. Rechecks after each sleep, because a worker outage may have outlasted the window. */
    void await(Cluster cluster) {
        for (Optional<Hold> next = nextHold(cluster); next.isPresent(); next = nextHold(cluster)) {
            Hold hold = next.get();
            progress.hold(hold);
            Workflow.sleep(Duration.between(hold.since(), hold.until()).plusMillis(1));
            Duration late = Duration.between(hold.until(), Progress.now());
            if (hold.kind() == Hold.Kind.TIME && late.compareTo(holds.maxDelay()) > 0) {
                throw new Refusal("the start time, " + Times.format(hold.until()) + ", was missed by "
                        + Durations.format(late) + " during an outage of Temporal or the worker, and --max-delay is "
                        + Durations.format(holds.maxDelay()) + "; submit it again");
            }
            progress.release("finished waiting");
        }
    }

    List<String> notes(Cluster cluster) {
        Stream<String> later = window(cluster)
                .filter(any -> deferred)
                .map(window -> "the operation starts outside the window " + window
                        + ", and waits for it before it touches the primary")
                .stream();
        return Stream.concat(startNotes(cluster).stream(), later).toList();
    }

    private List<String> startNotes(Cluster cluster) {
        return nextHold(cluster).stream()
                .map(hold -> "the operation waits for " + hold.awaited() + ", until " + Times.format(hold.until())
                        + (hold.kind() == Hold.Kind.WINDOW && holds.window() == null
                                ? "; --now overrides the window"
                                : ""))
                .toList();
    }

    private Optional<Window> window(Cluster cluster) {
        if (holds.window() != null || holds.now()) {
            return Optional.ofNullable(holds.window());
        }
        String advice = "; fix the annotation " + Window.ANNOTATION + ", or give --window or --now";
        if (cluster.windows().size() > 1) {
            throw new Refusal(
                    cluster.ref() + " has conflicting maintenance windows: " + Names.list(cluster.windows()) + advice);
        }
        try {
            return cluster.windows().stream().findFirst().map(Window::parse);
        } catch (Refusal unreadable) {
            throw new Refusal(unreadable.getMessage() + advice);
        }
    }
}
