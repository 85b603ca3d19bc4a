package dev.dbops.attempt;

import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;

/** Queries several members at once. */
public final class Parallel {
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "dbops-probe");
        thread.setDaemon(true);
        return thread;
    });

    private Parallel() {}

    /** Starts work on another thread, which does not notice a cancellation. */
    public static <R> CompletableFuture<R> start(Supplier<R> work) {
        return CompletableFuture.supplyAsync(work, THREADS);
    }

    /** Applies {@code work} to all items in parallel. An item that exceeds the time limit gets its result from {@code slow} instead. */
    public static <T, R> List<R> mapWithin(Duration limit, List<T> items, Function<T, R> work, Function<T, R> slow) {
        long start = System.nanoTime();
        return run(items, work, () -> limit.minusNanos(System.nanoTime() - start), slow);
    }
    /** Applies {@code work} to all items in parallel, keeping their order. The work should only read, as its threads do not notice a cancellation. */
    public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
        return run(items, work, () -> LIMIT, item -> {
            throw new IllegalStateException("a member did not answer within " + Durations.format(LIMIT));
        });
    }

    private static <T, R> List<R> run(
            List<T> items, Function<T, R> work, Supplier<Duration> limit, Function<T, R> slow) {
        List<Future<R>> running = new ArrayList<>();
        items.forEach(item -> running.add(THREADS.submit(() -> work.apply(item))));
        try {
            List<R> results = new ArrayList<>();
            for (int index = 0; index < items.size(); index++) {
                try {
                    results.add(Heartbeat.await(running.get(index), limit.get()));
                } catch (TimeoutException late) {
                    results.add(slow.apply(items.get(index)));
                }
            }
            return results;
        } finally {
            running.forEach(one -> one.cancel(true));
        }
    }
}
