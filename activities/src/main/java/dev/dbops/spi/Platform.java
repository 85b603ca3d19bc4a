package dev.dbops.spi;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.kubernetes.RbacRules;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One way of deploying databases, such as plain StatefulSets or a particular operator. */
public interface Platform {
    /** Returns the cluster with this name, or empty if there is none that is deployed in this way. */
    Optional<ManagedCluster> find(ClusterRef cluster);

    /** Returns a copy that may cache each namespace's objects, for looking up many clusters at once. Discard the copy after use. */
    default Platform withCache() {
        return this;
    }

    /** Returns the extra RBAC rules that the worker needs for this platform. If the worker has the first permission, dbops checks for the rest. */
    default List<RbacRules> rbacRules() {
        return List.of();
    }

    /** Returns the name of the operation queue for this object's cluster, so that a cluster with several names has one queue. Empty means the default. */
    default Optional<String> queueOf(HasMetadata resource) {
        return Optional.empty();
    }

    List<String> names(String namespace);

    /**
     * Returns the clusters that have an object matching the label selector, in any order and possibly with duplicates.
     *
     * @param namespace null for all namespaces
     */
    List<ClusterRef> select(@Nullable String namespace, String selector);

    /** Returns the clusters that may have a backup, without reading each. A null namespace means all. */
    default List<ClusterRef> mayHaveBackups(@Nullable String namespace) {
        return select(namespace, "");
    }

    /** Returns the cluster of a workload that a tool such as Helm deploys directly. Returns empty if an operator creates the workload. */
    default Optional<ClusterRef> deployedAs(HasMetadata workload) {
        return Optional.empty();
    }

    /** Finds a cluster by the name that it had before a deploy tool relabelled it. Asked only if no platform has a cluster of that name. */
    default Optional<ManagedCluster> findRelabelled(ClusterRef cluster) {
        return Optional.empty();
    }
}
