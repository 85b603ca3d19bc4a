package dev.dbops.migrate;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.HazardCode;
import dev.dbops.operation.Options;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One move of the clients, as its activities need to know it.
 *
 * @param from the cluster that has the clients
 * @param services the Services that the request names
 * @param accepted the hazard codes that the user has accepted
 */
public record Migration(
        ClusterRef from,
        ClusterRef to,
        List<String> services,
        @Nullable Duration keepFor,
        @Nullable Long maxWal,
        List<String> accepted,
        boolean poolerHoldRequired,
        Duration memberTimeout) {

    static Migration of(MigrateRequest request, List<String> accepted) {
        Options options = request.options();
        return new Migration(
                request.target().ref(),
                request.destination(),
                request.serviceNames(),
                request.keepFor(),
                request.maxWal(),
                accepted,
                options.requirePoolerHold(),
                options.memberTimeout());
    }

    public boolean accepts(HazardCode hazard) {
        return accepted.contains(hazard.code());
    }
}
