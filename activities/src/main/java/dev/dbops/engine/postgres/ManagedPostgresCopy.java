package dev.dbops.engine.postgres;

import dev.dbops.component.ComponentState;
import dev.dbops.spi.Contents;
import dev.dbops.spi.Copyable;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Optional;

/** A copy of PostgreSQL under a manager, which isolates it in its own way, and leaves the data to {@link PostgresCopy}. */
public interface ManagedPostgresCopy extends Copyable {
    PostgresCopy postgres();

    @Override
    default void empty(ComponentState state, Pod primary) {
        postgres().empty(state, primary);
    }

    @Override
    default void detach(ComponentState state, Pod primary) {
        postgres().detach(state, primary);
    }

    @Override
    default int port(ComponentState state, Pod member) {
        return postgres().port(state, member);
    }

    @Override
    default Contents contents(ComponentState state, Pod primary, boolean exact, Duration limit) {
        return postgres().contents(state, primary, exact, limit);
    }

    @Override
    default Optional<String> damage(ComponentState state, Pod primary, Duration limit) {
        return postgres().damage(state, primary, limit);
    }
}
