package dev.dbops.attempt;

import dev.dbops.cluster.Pending;
import java.util.Optional;

/** The result of one check in a wait: the awaited value, or why it is not there yet. */
public sealed interface Finding<T> {
    /** The awaited condition is met, and the wait returns this value. */
    record Found<T>(T value) implements Finding<T> {}

    /** The awaited condition is not met yet. {@code seen} describes the current state, for progress and timeout messages. */
    record NotYet<T>(String seen) implements Finding<T> {}

    static <T> Finding<T> found(T value) {
        return new Found<>(value);
    }

    static <T> Finding<T> notYet(String seen) {
        return new NotYet<>(seen);
    }
    /** Returns "not yet" with the reason if something is pending, and otherwise ends the wait. */
    static Finding<Boolean> unless(Optional<Pending> pending) {
        return unless(pending, true);
    }

    static <T> Finding<T> unless(Optional<Pending> pending, T value) {
        return pending.isPresent() ? notYet(pending.get().reason()) : found(value);
    }
}
