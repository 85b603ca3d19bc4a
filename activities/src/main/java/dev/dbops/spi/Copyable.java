package dev.dbops.spi;

import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.isolation.CopyTemplate;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Optional;

/** What a database contributes to making an isolated copy of its cluster, and to checking what was restored into that copy. */
public interface Copyable {
    /** The end of a refusal. */
    String SUPPORTED =
            "dbops restores only PostgreSQL (standalone, under Patroni or under CloudNativePG) and a standalone MySQL or MariaDB";

    /** Rewrites the copy's template so that it neither archives nor replicates as the source does, or throws a Refusal. The source may be down. */
    void isolate(CopyTemplate template, ComponentState source, Namespace namespace);

    /** Whether the members of a copy find their own roles, so that there may be several. */
    default boolean managesRoles() {
        return false;
    }

    /**
     * Sees that a started member of the copy is isolated, and turns off whatever would run by itself in restored data. Returns what is pending,
     * such as a restart, and is then called again.
     *
     * @param age how long the copy has existed. An empty copy whose data is older has been given someone else's volume.
     */
    Optional<Pending> secure(ComponentState state, Pod member, Copy copy, Duration age);

    /** Drops any tables that the template's init scripts created, so that they cannot pass for restored ones. */
    void empty(ComponentState state, Pod primary);

    /** Cuts the links to other servers that came with the restored data, such as subscriptions. */
    void detach(ComponentState state, Pod primary);

    /** Removes what the copy keeps outside Kubernetes, just before its pods are deleted. */
    default void beforeRemoval(ComponentState state, Copy copy) {}

    int port(ComponentState state, Pod member);

    /** Lists the databases, tables and indexes. Unless {@code exact}, it spares a busy server by estimating the rows of large tables. */
    Contents contents(ComponentState state, Pod primary, boolean exact, Duration limit);

    /** Checks the indexes against their tables, and describes any damage. */
    default Optional<String> damage(ComponentState state, Pod primary, Duration limit) {
        return Optional.empty();
    }

    /** Fails unless data of this age can have been created by the copy itself. */
    static void requireOwnData(Pod member, long dataAgeSeconds, Duration age) {
        Duration clockSkew = Duration.ofMinutes(1);
        if (dataAgeSeconds > age.plus(clockSkew).toSeconds()) {
            throw new PermanentFailure(
                    Pods.name(member)
                            + " started with a database that is older than its cluster, so nothing was written to it"
                            + Failures.NEXT
                            + "its PVC was bound to a used PersistentVolume, or its image contains data; remove that volume, or use a StorageClass that provisions new ones");
        }
    }
}
