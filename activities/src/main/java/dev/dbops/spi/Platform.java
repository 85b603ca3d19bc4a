package dev.dbops.spi;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.kubernetes.RbacRules;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One way of running databases. */
public interface Platform {
    Optional<ManagedCluster> find(ClusterRef cluster);

    /** The same, for finding many clusters at once: it may read a namespace only once, and so must not be kept. */
    default Platform remembering() {
        return this;
    }

    /** What it needs beyond a worker's own rights. A worker that has the very first of them is meant to have all. */
    default List<RbacRules> rights() {
        return List.of();
    }

    /** The name of the queue for the cluster that has this object, where that cluster answers to several names. */
    default Optional<String> queueOf(HasMetadata resource) {
        return Optional.empty();
    }

    /** The names of its clusters in a namespace, to offer as choices. */
    List<String> names(String namespace);

    /**
     * Its clusters that have an object with matching labels, in any order and perhaps more than once.
     *
     * @param namespace null for all
     */
    List<ClusterRef> select(@Nullable String namespace, String selector);

    /** The cluster of which this workload is a component, where a deploy and not an operator writes it. */
    default Optional<ClusterRef> deployedAs(HasMetadata workload) {
        return Optional.empty();
    }
}
