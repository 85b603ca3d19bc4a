package dev.dbops.engine;

import dev.dbops.component.ComponentState;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Queries the database once per snapshot of its pods, so that all decisions about that snapshot use the same answer. */
public final class SnapshotCache<T> {
    private record Entry<T>(ComponentState state, T answer) {}

    private final Function<ComponentState, T> ask;
    private volatile @Nullable Entry<T> last;

    public SnapshotCache(Function<ComponentState, T> ask) {
        this.ask = ask;
    }

    @SuppressWarnings("ReferenceEquality") // a later snapshot of unchanged pods is equal, but needs a new query
    public T of(ComponentState state) {
        Entry<T> entry = last;
        if (entry == null || entry.state() != state) {
            entry = new Entry<>(state, ask.apply(state));
            last = entry;
        }
        return entry.answer();
    }

    /** The last answer, however old. Use it only for facts that do not change. */
    public T any(ComponentState state) {
        Entry<T> entry = last;
        return entry == null ? of(state) : entry.answer();
    }
}
