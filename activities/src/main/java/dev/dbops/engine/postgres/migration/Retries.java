package dev.dbops.engine.postgres.migration;

import com.google.common.base.Stopwatch;
import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Repeats a migration's work after a passing fault, such as a restart of a server. The work may take hours, so only time spent failing counts. */
final class Retries {
    private static final Duration PAUSE = Duration.ofSeconds(2);
    private static final Duration PROGRESS = Duration.ofMinutes(3);

    private Retries() {}

    static <T> T upTo(Duration limit, Supplier<T> work) {
        Stopwatch failing = Stopwatch.createUnstarted();
        while (true) {
            Stopwatch attempt = Stopwatch.createStarted();
            try {
                return work.get();
            } catch (RuntimeException fault) {
                if (!Faults.isTransient(fault)) {
                    throw fault;
                }
                if (!failing.isRunning() || attempt.elapsed().compareTo(PROGRESS) > 0) {
                    failing.reset().start();
                } else if (failing.elapsed().compareTo(limit) > 0) {
                    throw new PermanentFailure(
                            "tried for " + Durations.format(limit) + ", but " + Faults.describe(fault));
                }
                Heartbeat.beat(Faults.describe(fault));
                pause(PAUSE);
            }
        }
    }

    static void pause(Duration time) {
        try {
            Heartbeat.await(new CompletableFuture<>(), time);
        } catch (TimeoutException over) {
            Heartbeat.beat();
        }
    }
}
