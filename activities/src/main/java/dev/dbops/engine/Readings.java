package dev.dbops.engine;

import dev.dbops.spi.Site;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks a database once for each reading of its pods, so that all that is decided from that reading rests on one answer. */
public final class Readings<T> {
    private record Reading<T>(Site site, T answer) {}

    private final Function<Site, T> ask;
    private volatile @Nullable Reading<T> last;

    public Readings(Function<Site, T> ask) {
        this.ask = ask;
    }

    @SuppressWarnings("ReferenceEquality") // a later reading of unchanged pods is equal, and must be asked afresh
    public T of(Site site) {
        Reading<T> reading = last;
        if (reading == null || reading.site() != site) {
            reading = new Reading<>(site, ask.apply(site));
            last = reading;
        }
        return reading.answer();
    }

    /** The last answer, however old, for what does not change. */
    public T any(Site site) {
        Reading<T> reading = last;
        return reading == null ? of(site) : reading.answer();
    }
}
