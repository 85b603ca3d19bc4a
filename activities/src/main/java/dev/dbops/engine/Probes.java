package dev.dbops.engine;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Parallel;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Helpers for querying members that may not respond. They catch failures, except a cancellation or a missing RBAC permission. */
public final class Probes {
    private Probes() {}

    /** Returns the query's result. If the query fails, returns the result of {@code fallback}, which is given the redacted error message. */
    public static <T> T attempt(Supplier<T> query, Function<String, T> fallback) {
        try {
            return query.get();
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return fallback.apply(Faults.describe(fault));
        }
    }

    public static <T> Optional<T> ifResponds(Supplier<T> query) {
        return attempt(() -> Optional.of(query.get()), why -> Optional.empty());
    }

    /** Queries the pods in parallel, and skips those that do not respond or have no result. */
    public static <T> List<T> onEach(List<Pod> pods, Function<Pod, Optional<T>> query) {
        List<Optional<T>> results = Parallel.map(pods, pod -> attempt(() -> query.apply(pod), why -> Optional.empty()));
        return results.stream().flatMap(Optional::stream).toList();
    }
}
