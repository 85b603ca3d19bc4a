package dev.dbops.spi;

import dev.dbops.component.ComponentState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;

/** A database that PgBouncer may stand in front of. */
public interface Poolable {
    Poolable PLAIN = new Poolable() {};

    /** Why a pooler's clients may fail after a handover even though they are held, and what to do about it. */
    default Optional<String> poolerCaveat(ComponentState state, Pod primary) {
        return Optional.empty();
    }

    /** Does now what would otherwise lengthen the primary's shutdown. Only time depends on it, so it need not succeed. */
    default void checkpoint(ComponentState state, Pod primary) {}
}
