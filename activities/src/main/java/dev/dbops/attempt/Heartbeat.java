package dev.dbops.attempt;

import static java.util.Objects.requireNonNull;

import io.temporal.activity.ActivityExecutionContext;
import io.temporal.activity.ActivityInfo;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * The heartbeat of the activity on this thread. Every Kubernetes request calls {@link #beat}, and Temporal gets a heartbeat every few seconds, so
 * an attempt that was cancelled, terminated or timed out soon stops. Outside an activity this class does nothing.
 */
public final class Heartbeat {
    private static final ThreadLocal<Heartbeat> CURRENT = new ThreadLocal<>();

    /** The delay before an activity's first heartbeat. Most activities finish sooner, and so never send one. */
    private static final Duration FIRST_BEAT = Duration.ofMillis(500);

    private static final Duration GUARD_EVERY = Duration.ofSeconds(2);

    private final ActivityExecutionContext context;
    private final long started = System.nanoTime();
    private long lastBeat = started;
    private String note = "";
    private Runnable guard = () -> {};
    private long lastGuarded = started;

    private Heartbeat(ActivityExecutionContext context) {
        this.context = context;
    }

    static <T> T during(ActivityExecutionContext context, Supplier<T> attempt) {
        CURRENT.set(new Heartbeat(context));
        try {
            return attempt.get();
        } finally {
            CURRENT.remove();
        }
    }

    public static void beat() {
        Heartbeat heartbeat = CURRENT.get();
        if (heartbeat != null) {
            heartbeat.send();
        }
    }

    /** Sends a heartbeat with a note that tells the user what the activity is waiting for. */
    public static void beat(String note) {
        Heartbeat heartbeat = CURRENT.get();
        if (heartbeat != null) {
            heartbeat.note = note;
            heartbeat.send();
        }
    }

    /** Registers a check that throws if the activity must stop. The check runs once now, and then periodically during every wait. */
    public static void guardWith(Runnable check) {
        check.run();
        requireNonNull(CURRENT.get()).guard = check;
    }

    static void checkGuard() {
        Heartbeat heartbeat = CURRENT.get();
        if (heartbeat != null && System.nanoTime() - heartbeat.lastGuarded > GUARD_EVERY.toNanos()) {
            heartbeat.guard.run();
            heartbeat.lastGuarded = System.nanoTime();
        }
    }

    /** Returns the time that the current activity has used over all its attempts. Earlier attempts are measured by Temporal's clock. */
    public static Duration spentInAll() {
        if (!isRetry()) {
            return spent();
        }
        long earlier = info().getCurrentAttemptScheduledTimestamp() - info().getScheduledTimestamp();
        return spent().plusMillis(Math.max(0, earlier));
    }

    /** Returns the time since the current activity attempt began, or zero outside an activity. */
    public static Duration spent() {
        Heartbeat heartbeat = CURRENT.get();
        return heartbeat == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - heartbeat.started);
    }

    /** Returns the current activity's workflow run id, or empty outside an activity. */
    public static Optional<String> runId() {
        return CURRENT.get() == null ? Optional.empty() : Optional.ofNullable(info().getWorkflowRunId());
    }

    /** Returns the current activity's details. Unlike Temporal's Activity.getExecutionContext(), this also works in an interceptor. */
    public static ActivityInfo info() {
        return requireNonNull(CURRENT.get()).context.getInfo();
    }

    public static boolean isRetry() {
        return CURRENT.get() != null && info().getAttempt() > 1;
    }

    /** Waits for work on another thread, and heartbeats meanwhile. */
    public static <T> T await(Future<T> work, Duration limit) throws TimeoutException {
        long start = System.nanoTime();
        while (true) {
            try {
                return work.get(200, TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                if (System.nanoTime() - start > limit.toNanos()) {
                    throw notYet;
                }
                beat();
            } catch (ExecutionException failed) {
                throw failed.getCause() instanceof RuntimeException cause
                        ? cause
                        : new IllegalStateException(failed.getCause());
            } catch (InterruptedException interrupted) {
                throw Faults.stopping(interrupted);
            }
        }
    }

    private void send() {
        long now = System.nanoTime();
        ActivityInfo info = context.getInfo();
        // Temporal cannot tell a local activity that it has timed out, so check the elapsed time here.
        if (info.isLocal()) {
            if (now - started > info.getStartToCloseTimeout().toNanos()) {
                throw new Faults.AttemptOver("the local activity has exceeded its timeout");
            }
            return;
        }
        Duration timeout = info.getHeartbeatTimeout();
        // Stop if the worker was frozen past the heartbeat timeout. Temporal may have started a retry, so this attempt
        // must not write any more.
        if (!timeout.isZero() && now - lastBeat > timeout.toNanos()) {
            throw new Faults.AttemptOver("the worker stalled for longer than the heartbeat timeout");
        }
        lastBeat = now;
        if (now - started > FIRST_BEAT.toNanos()) {
            context.heartbeat(note);
        }
    }
}
