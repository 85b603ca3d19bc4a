package dev.dbops.attempt;

import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Watch;
import io.fabric8.kubernetes.client.Watcher;
import io.fabric8.kubernetes.client.WatcherException;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Waits for a condition inside one Temporal activity. Checks again whenever a watched object changes, and also polls, at intervals that grow with
 * the time waited. A transient error counts as "not yet".
 *
 * @param awaited a phrase that follows "waited 5m for" in the timeout message, such as "pg-0 to be healthy"
 * @param limit the timeout, counted over all of the activity's attempts
 * @param advice what the user should do after a timeout, unless the last finding has its own advice after {@link Failures#NEXT}
 */
public record Wait(String awaited, Duration limit, String advice, List<Watchable<? extends HasMetadata>> watched) {
    private static final Duration EAGER_FOR = Duration.ofSeconds(10);
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(200);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    public <T> T until(Supplier<Finding<T>> check) {
        return until(UnaryOperator.identity(), check);
    }

    /** Repeats the check until it succeeds. {@code mask} removes secrets from each status text before that enters a heartbeat or an error. */
    public <T> T until(UnaryOperator<String> mask, Supplier<Finding<T>> check) {
        Duration allowed = limit.minus(Heartbeat.spentInAll());
        long start = System.nanoTime();
        try (ChangeWatcher changes = new ChangeWatcher(watched)) {
            while (true) {
                Finding<T> finding = attempt(check, mask);
                if (finding instanceof Finding.Found<T> found) {
                    return found.value();
                }
                String seen = mask.apply(((Finding.NotYet<T>) finding).seen());
                Duration waited = Duration.ofNanos(System.nanoTime() - start);
                if (waited.compareTo(allowed) >= 0) {
                    throw new PermanentFailure(
                            "waited " + Durations.format(limit) + " for " + awaited + ", but " + Failures.cause(seen)
                                    + Failures.NEXT + Failures.advice(seen).orElse(advice));
                }
                Heartbeat.beat(Failures.cause(seen));
                changes.await(Durations.shorter(pause(waited, changes.sinceLast()), allowed.minus(waited)));
            }
        }
    }

    /** Returns the delay before the next poll. It shrinks again after a watched object changes, since the database often changes soon after its pod. */
    static Duration pause(Duration waited, Duration sinceChange) {
        Duration quiet = Durations.shorter(waited, sinceChange);
        return quiet.compareTo(EAGER_FOR) < 0
                ? Durations.longer(SHORTEST_PAUSE, Durations.shorter(waited.dividedBy(40), Duration.ofSeconds(3)))
                : Durations.shorter(quiet.dividedBy(4), LONGEST_PAUSE);
    }

    private static <T> Finding<T> attempt(Supplier<Finding<T>> check, UnaryOperator<String> mask) {
        try {
            Heartbeat.checkGuard();
            return check.get();
        } catch (PermanentFailure failure) {
            throw new PermanentFailure(mask.apply(String.valueOf(failure.getMessage())));
        } catch (RuntimeException fault) {
            if (!Faults.isTransient(fault)) {
                throw fault;
            }
            return Finding.notYet(Faults.describe(fault));
        }
    }

    /** Returns options that serve a watch from the API server's cache. The default watch can stall if etcd sends no progress notifications. */
    public static ListOptions watchOptions() {
        return new ListOptionsBuilder()
                .withResourceVersion("0")
                .withAllowWatchBookmarks(false)
                .build();
    }

    /** Wakes a wait when a watched object changes. The wait also polls, so a broken watch only delays it. */
    static final class ChangeWatcher implements AutoCloseable {
        private static final long BEAT_EVERY = Duration.ofMillis(500).toNanos();

        private final Deque<Watchable<? extends HasMetadata>> unopened;
        private final List<Watch> open = new ArrayList<>();
        private final Map<String, Integer> fingerprints = new ConcurrentHashMap<>();
        private final Semaphore changed = new Semaphore(0);
        private volatile long lastChange = System.nanoTime();

        ChangeWatcher(List<Watchable<? extends HasMetadata>> watched) {
            unopened = new ArrayDeque<>(watched);
        }

        Duration sinceLast() {
            return Duration.ofNanos(System.nanoTime() - lastChange);
        }

        /** Blocks until a watched object changes or the time is up. A new watch first reports all existing objects, so no earlier change is missed. */
        void await(Duration atMost) {
            long start = System.nanoTime();
            openWatches();
            try {
                for (long left = atMost.toNanos(); left > 0; left = atMost.toNanos() - (System.nanoTime() - start)) {
                    if (changed.tryAcquire(Math.min(left, BEAT_EVERY), TimeUnit.NANOSECONDS)) {
                        changed.drainPermits();
                        return;
                    }
                    Heartbeat.beat();
                }
            } catch (InterruptedException interrupted) {
                throw Faults.stopping(interrupted);
            }
        }

        @Override
        public void close() {
            open.forEach(Watch::close);
        }

        private void openWatches() {
            try {
                while (!unopened.isEmpty()) {
                    open.add(watch(unopened.element()));
                    unopened.remove();
                }
            } catch (RuntimeException fault) {
                if (Faults.hasCode(fault, 403)) {
                    // Write our own message, because a rejected watch WebSocket says only "Forbidden".
                    throw new PermanentFailure("the worker may not watch the cluster's pods, workload, Job or PVCs;"
                            + " 'dbops doctor' names the resource");
                }
                Faults.rethrowIfFatal(fault);
            }
        }

        private <T extends HasMetadata> Watch watch(Watchable<T> source) {
            return source.watch(Wait.watchOptions(), new Watcher<>() {
                @Override
                public void eventReceived(Action action, T object) {
                    Integer fingerprint = action == Action.DELETED ? 0 : fingerprint(object);
                    String key = object.getKind() + "/" + object.getMetadata().getName();
                    if (!fingerprint.equals(fingerprints.put(key, fingerprint))) {
                        lastChange = System.nanoTime();
                        changed.release();
                    }
                }

                @Override
                public void onClose(WatcherException cause) {
                    changed.release();
                }
            });
        }

        /** Returns a hash that changes when the object does. Ignores a pod's annotations, which Patroni rewrites every few seconds. */
        private static int fingerprint(HasMetadata object) {
            ObjectMeta metadata = object.getMetadata();
            return object instanceof Pod pod
                    ? Objects.hash(
                            metadata.getUid(), metadata.getLabels(), metadata.getDeletionTimestamp(), pod.getStatus())
                    : Objects.hashCode(metadata.getResourceVersion());
        }
    }
}
