package dev.dbops.engine.postgres;

import dev.dbops.component.ComponentState;
import dev.dbops.spi.Rebuilder.CopyProgress;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;

/** How far the copy of a new standby has come, which the primary says from PostgreSQL 13 on. */
public final class BaseBackups {

    private BaseBackups() {}

    public static Optional<CopyProgress> progress(ComponentState state, Pod primary, String container) {
        return PostgresServer.copyProgress(state, primary, container);
    }
}
