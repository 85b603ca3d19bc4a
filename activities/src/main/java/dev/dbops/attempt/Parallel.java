package dev.dbops.attempt;

import dev.dbops.time.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Asks several members at once. */
public final class Parallel {
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "dbops-probe");
        thread.setDaemon(true);
        return thread;
    });

    private Parallel() {}

    /** As {@link #map}, but work that outlasts the limit is given up, and has the other result. */
    public static <T, R> List<R> mapWithin(Duration limit, List<T> items, Function<T, R> work, Function<T, R> slow) {
        long start = System.nanoTime();
        List<Future<R>> running = items.stream()
                .map(item -> THREADS.submit(() -> work.apply(item)))
                .toList();
        try {
            List<R> results = new ArrayList<>();
            for (int index = 0; index < items.size(); index++) {
                try {
                    results.add(Heartbeat.await(running.get(index), limit.minusNanos(System.nanoTime() - start)));
                } catch (TimeoutException late) {
                    results.add(slow.apply(items.get(index)));
                }
            }
            return results;
        } finally {
            running.forEach(one -> one.cancel(true));
        }
    }

    /** Keeps the order. The work runs without the activity's pulse, so it should only read. */
    public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
        List<Future<R>> running = items.stream()
                .map(item -> THREADS.submit(() -> work.apply(item)))
                .toList();
        try {
            List<R> results = new ArrayList<>();
            for (Future<R> one : running) {
                results.add(Heartbeat.await(one, LIMIT));
            }
            return results;
        } catch (TimeoutException slow) {
            throw new IllegalStateException("a member did not answer within " + Durations.format(LIMIT), slow);
        } finally {
            running.forEach(one -> one.cancel(true));
        }
    }
}
