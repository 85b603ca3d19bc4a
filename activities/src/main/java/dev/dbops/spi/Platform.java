package dev.dbops.spi;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.kubernetes.RbacRules;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One way of deploying databases, such as plain StatefulSets or a particular operator. */
public interface Platform {
    /** Empty if this platform has no cluster of that name. */
    Optional<ManagedCluster> find(ClusterRef cluster);

    /** A view for finding many clusters at once. It may cache each namespace, so do not keep it. */
    default Platform withCache() {
        return this;
    }

    /** The extra RBAC rules that it needs. A worker that has the first permission is expected to have all. */
    default List<RbacRules> rbacRules() {
        return List.of();
    }

    /** The queue name of the cluster that owns this object, if that cluster can be addressed by several names. */
    default Optional<String> queueOf(HasMetadata resource) {
        return Optional.empty();
    }

    /** The names of this platform's clusters in a namespace, to suggest to the user. */
    List<String> names(String namespace);

    /**
     * The clusters that have an object matching the label selector, in any order and possibly with duplicates.
     *
     * @param namespace null for all namespaces
     */
    List<ClusterRef> select(@Nullable String namespace, String selector);

    /** The cluster that this workload belongs to, if a deploy tool and not an operator writes the workload. */
    default Optional<ClusterRef> deployedAs(HasMetadata workload) {
        return Optional.empty();
    }
}
