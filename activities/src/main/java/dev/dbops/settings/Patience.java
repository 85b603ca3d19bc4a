package dev.dbops.settings;

import dev.dbops.attempt.Heartbeat;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells a fault that stays from one that passes. It counts looks as well as time, since on a busy machine one look may be slow. */
final class Patience {
    private final Duration time;
    private final int fewestLooks;
    private @Nullable Duration since;
    private int looks;

    Patience(Duration time, int fewestLooks) {
        this.time = time;
        this.fewestLooks = fewestLooks;
    }

    /** Notes one more look that saw the fault. */
    boolean exhausted() {
        since = since == null ? Heartbeat.spent() : since;
        return ++looks >= fewestLooks && Heartbeat.spent().minus(since).compareTo(time) > 0;
    }

    void reset() {
        since = null;
        looks = 0;
    }
}
