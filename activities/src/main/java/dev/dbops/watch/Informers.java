package dev.dbops.watch;

import dev.dbops.attempt.Faults;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the Kubernetes informers for "dbops worker --watch". Each starts with a full list, so it sees changes made while the worker was down. */
public final class Informers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Informers.class);

    /** How often the informers replay their cached objects. This costs no API call, and is how a failed action gets retried. */
    private static final Duration RESYNC = Duration.ofSeconds(15);

    private final List<SharedIndexInformer<?>> informers = new ArrayList<>();
    private final Map<String, String> lastWarning = new ConcurrentHashMap<>();
    /** Starts an informer that calls {@code seen} for each object that is added, changed or resynced. */
    public <T> void watch(Informable<T> source, String what, Consumer<T> seen, Consumer<T> deleted) {
        SharedIndexInformer<T> informer = source.runnableInformer(RESYNC.toMillis())
                .addEventHandler(new Handler<>(seen, deleted))
                .exceptionHandler((started, failure) -> {
                    warn("watch " + what, failure);
                    return true;
                });
        informers.add(informer);
        var unused = informer.start().thenRun(() -> LOG.info("Watching {}", what));
    }
    /** Runs the work, and logs its failure instead of throwing it. */
    public void attempt(String action, Runnable work) {
        try {
            work.run();
            clearWarning(action);
        } catch (RuntimeException failure) {
            warn(action, failure);
        }
    }
    /** Logs a warning that the action failed, unless the same cause was already logged for that action. */
    public void warn(String action, Throwable failure) {
        String cause = Faults.describe(failure);
        if (!cause.equals(lastWarning.put(action, cause))) {
            LOG.warn("Cannot {}, and will keep trying: {}", action, cause);
        }
    }

    public void clearWarning(String action) {
        lastWarning.remove(action);
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::stop);
    }

    private record Handler<T>(Consumer<T> consider, Consumer<T> forget) implements ResourceEventHandler<T> {
        @Override
        public void onAdd(T object) {
            consider.accept(object);
        }

        @Override
        public void onUpdate(T before, T after) {
            consider.accept(after);
        }

        @Override
        public void onDelete(T object, boolean finalStateUnknown) {
            forget.accept(object);
        }
    }
}
