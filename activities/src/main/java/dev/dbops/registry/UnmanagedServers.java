package dev.dbops.registry;

import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.mysql.MySql;
import dev.dbops.engine.postgres.UnmanagedPostgres;
import dev.dbops.engine.sentinel.UnmanagedRedis;
import dev.dbops.spi.UnmanagedServer;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** How to ask a server that has no engine, given its container. */
final class UnmanagedServers {
    private static final Map<KnownDatabase, Function<String, UnmanagedServer>> ALL = Map.of(
            KnownDatabase.POSTGRESQL, UnmanagedPostgres::new,
            KnownDatabase.REDIS, UnmanagedRedis::new,
            KnownDatabase.MYSQL, MySql::unmanaged);

    private UnmanagedServers() {}

    static Optional<UnmanagedServer> of(KnownDatabase database, String container) {
        return Optional.ofNullable(ALL.get(database)).map(server -> server.apply(container));
    }
}
