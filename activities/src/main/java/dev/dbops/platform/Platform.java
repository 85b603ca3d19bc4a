package dev.dbops.platform;

import dev.dbops.cluster.ClusterRef;
import java.util.List;
import java.util.Optional;

/** One way of running databases. */
public interface Platform {
    Optional<ManagedCluster> find(ClusterRef cluster);

    /** The names of its clusters in a namespace, to offer as choices. */
    List<String> names(String namespace);
}
