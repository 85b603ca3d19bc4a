package dev.dbops.engine;

import dev.dbops.component.ComponentState;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Caches a database query for as long as the same {@link ComponentState} is passed in, so that related decisions use the same result. */
public final class SnapshotCache<T> {
    private record Entry<T>(ComponentState state, T answer) {}

    private final Function<ComponentState, T> ask;
    private volatile @Nullable Entry<T> last;

    public SnapshotCache(Function<ComponentState, T> ask) {
        this.ask = ask;
    }

    @SuppressWarnings("ReferenceEquality") // use ==: the database may change while its pods stay equal
    public T of(ComponentState state) {
        Entry<T> entry = last;
        if (entry == null || entry.state() != state) {
            entry = new Entry<>(state, ask.apply(state));
            last = entry;
        }
        return entry.answer();
    }

    /** Returns the last cached result, however old, or runs the query if there is none. Use this only for facts that do not change. */
    public T any(ComponentState state) {
        Entry<T> entry = last;
        return entry == null ? of(state) : entry.answer();
    }
}
