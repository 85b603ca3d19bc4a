package dev.dbops.spi;

import dev.dbops.component.ComponentState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;

/** A database that clients may reach through PgBouncer, which dbops pauses during a switchover. */
public interface Poolable {
    Poolable PLAIN = new Poolable() {};

    /** Returns a warning, with advice, if clients may see errors after a switchover even though PgBouncer is paused for it. */
    default Optional<String> poolerCaveat(ComponentState state, Pod primary) {
        return Optional.empty();
    }

    /** Runs a checkpoint before PgBouncer is paused, so that the primary shuts down faster. Best effort: the checkpoint may fail. */
    default void checkpoint(ComponentState state, Pod primary) {}
}
