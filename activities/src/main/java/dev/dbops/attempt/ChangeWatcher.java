package dev.dbops.attempt;

import dev.dbops.failure.PermanentFailure;
import io.fabric8.kubernetes.api.model.HasMetadata;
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

/** Wakes a wait when a watched object changes. The wait also polls, so a broken watch only delays it. */
final class ChangeWatcher implements AutoCloseable {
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

    /** A new watch first reports what exists, so a change made just before it opened still wakes the wait. */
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
                // A rejected WebSocket has no message but "Forbidden".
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

    /** Leaves out a pod's annotations, which Patroni rewrites every few seconds. */
    private static int fingerprint(HasMetadata object) {
        ObjectMeta metadata = object.getMetadata();
        return object instanceof Pod pod
                ? Objects.hash(
                        metadata.getUid(), metadata.getLabels(), metadata.getDeletionTimestamp(), pod.getStatus())
                : Objects.hashCode(metadata.getResourceVersion());
    }
}
