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
 * The heartbeat of the activity on this thread. Each request that this thread makes of Kubernetes offers a beat, and
 * Temporal is sent one every few seconds, so an attempt that was cancelled, terminated or timed out soon stops. Outside an activity it does nothing.
 */
public final class Heartbeat {
    private static final ThreadLocal<Heartbeat> CURRENT = new ThreadLocal<>();

    /** Most activities end sooner, and are spared the call. */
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
        Heartbeat pulse = CURRENT.get();
        if (pulse != null) {
            pulse.send();
        }
    }

    /** Also tells the user what the activity is waiting for. */
    public static void beat(String note) {
        Heartbeat pulse = CURRENT.get();
        if (pulse != null) {
            pulse.note = note;
            pulse.send();
        }
    }

    /** Runs a check that throws if the attempt must not go on: now, and again before the later looks of any wait. */
    public static void guardWith(Runnable check) {
        check.run();
        requireNonNull(CURRENT.get()).guard = check;
    }

    static void checkGuard() {
        Heartbeat pulse = CURRENT.get();
        if (pulse != null && System.nanoTime() - pulse.lastGuarded > GUARD_EVERY.toNanos()) {
            pulse.guard.run();
            pulse.lastGuarded = System.nanoTime();
        }
    }

    /** The time that this attempt and the earlier ones have used. */
    public static Duration spentInAll() {
        return spentBefore().plus(spent());
    }

    /** By Temporal's clock. */
    private static Duration spentBefore() {
        Heartbeat pulse = CURRENT.get();
        if (pulse == null || !isRetry()) {
            return Duration.ZERO;
        }
        ActivityInfo info = pulse.context.getInfo();
        return Duration.ofMillis(
                Math.max(0, info.getCurrentAttemptScheduledTimestamp() - info.getScheduledTimestamp()));
    }

    /** The time that this attempt has used. */
    public static Duration spent() {
        Heartbeat pulse = CURRENT.get();
        return pulse == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - pulse.started);
    }

    /** The workflow run for which this thread works. */
    public static Optional<String> runId() {
        return Optional.ofNullable(CURRENT.get())
                .map(pulse -> pulse.context.getInfo().getWorkflowRunId());
    }

    /** For an interceptor, to which Temporal does not offer the activity's context. */
    public static ActivityInfo info() {
        return requireNonNull(CURRENT.get()).context.getInfo();
    }

    public static boolean isRetry() {
        Heartbeat pulse = CURRENT.get();
        return pulse != null && pulse.context.getInfo().getAttempt() > 1;
    }

    /** Waits for work on another thread, beating meanwhile. */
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
        if (info.isLocal()) { // it has no heartbeat from which to learn of its timeout
            if (now - started > info.getStartToCloseTimeout().toNanos()) {
                throw new Faults.AttemptOver("the call has outlasted its timeout");
            }
            return;
        }
        Duration timeout = info.getHeartbeatTimeout();
        // A worker that was frozen would otherwise write first, and learn of the timeout afterwards.
        if (!timeout.isZero() && now - lastBeat > timeout.toNanos()) {
            throw new Faults.AttemptOver("the worker stalled for longer than the heartbeat timeout");
        }
        lastBeat = now;
        if (now - started > FIRST_BEAT.toNanos()) {
            context.heartbeat(note);
        }
    }
}
