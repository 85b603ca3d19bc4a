package dev.dbops.engine;

import dev.dbops.component.ComponentState;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks a database once for each reading of its pods, so that all that is decided from that reading rests on one answer. */
public final class Readings<T> {
    private record Reading<T>(ComponentState state, T answer) {}

    private final Function<ComponentState, T> ask;
    private volatile @Nullable Reading<T> last;

    public Readings(Function<ComponentState, T> ask) {
        this.ask = ask;
    }

    @SuppressWarnings("ReferenceEquality") // a later reading of unchanged pods is equal, and must be asked afresh
    public T of(ComponentState state) {
        Reading<T> reading = last;
        if (reading == null || reading.state() != state) {
            reading = new Reading<>(state, ask.apply(state));
            last = reading;
        }
        return reading.answer();
    }

    /** The last answer, however old, for what does not change. */
    public T any(ComponentState state) {
        Reading<T> reading = last;
        return reading == null ? of(state) : reading.answer();
    }
}
