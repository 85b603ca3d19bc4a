package dev.dbops.spi;

import dev.dbops.component.ComponentState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;

/** A database that clients may reach through PgBouncer, which dbops pauses during a switchover. */
public interface Poolable {
    Poolable PLAIN = new Poolable() {};

    /** Why PgBouncer's clients may see errors after a switchover despite the pause, and what to do about it. */
    default Optional<String> poolerCaveat(ComponentState state, Pod primary) {
        return Optional.empty();
    }

    /** Runs a checkpoint before the pause, to shorten the primary's shutdown. Best effort: it need not succeed. */
    default void checkpoint(ComponentState state, Pod primary) {}
}
