package dev.dbops.attempt;

import dev.dbops.cluster.Pending;
import java.util.Optional;

/** What one look found: the awaited thing, or why not yet. */
public sealed interface Finding<T> {
    /** The wait is over. */
    record Found<T>(T value) implements Finding<T> {}

    /** What was seen instead. */
    record NotYet<T>(String seen) implements Finding<T> {}

    static <T> Finding<T> found(T value) {
        return new Found<>(value);
    }

    static <T> Finding<T> notYet(String seen) {
        return new NotYet<>(seen);
    }

    static <T> Finding<T> unless(Optional<Pending> pending, T value) {
        return pending.isPresent() ? notYet(pending.get().reason()) : found(value);
    }
}
