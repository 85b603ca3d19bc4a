package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import java.util.List;
import java.util.Optional;

/**
 * Operates one kind of database, for one component. An engine reaches the database only through the Kubernetes API, and
 * credentials never leave the pod.
 *
 * <p>Only {@link #identity}, {@link #observe} and {@link #survey} are required. To support more operations, also implement a
 * capability such as {@link Promoter}, or override its method to return a separate object.
 */
public interface Engine {
    /** The engine name of a component whose database is not recognised. */
    String NONE = "none";

    /** The engine's name, how its members replicate, and the name of the container that runs the database. */
    record Identity(String name, Topology topology, String container) {}

    Identity identity();

    default String name() {
        return identity().name();
    }

    default Topology topology() {
        return identity().topology();
    }

    default String container() {
        return identity().container();
    }

    /**
     * Whether this engine falls back to readiness checks, with no roles, for replication that it does not support (such as Galera).
     * Under KubeBlocks, dbops uses such an engine to read the database's state, and leaves switchovers to KubeBlocks.
     */
    default boolean mayFallBack() {
        return false;
    }

    /** Whether the pods hold data that must not be lost. */
    default boolean holdsState(ComponentState state) {
        return true;
    }

    /**
     * Asks each running member for its role, health and lag. Called at every poll, so it must be fast. Reports a member that does not
     * respond as {@link MemberState#unresponsive}, instead of throwing.
     */
    DatabaseState observe(ComponentState state);

    /**
     * Runs the slower safety checks that precede an operation: where each member's data is stored, what blocks writes, which data only the
     * primary has, and what would delay a promotion. If a member's storage cannot be checked, reports it as not persistent.
     */
    Survey survey(ComponentState state, Component seen);

    /** Returns the reason to wait before taking these members down, such as loss of quorum, or empty if none. Does not protect the primary. */
    default Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        return Disruption.whyNotDown(seen, going);
    }

    /**
     * Whether the PodDisruptionBudget has neither minAvailable nor maxUnavailable, as in KubeBlocks 0.7. Such a budget forbids every eviction,
     * so dbops deletes pods instead, and {@link #survey} must report how many members may be down.
     */
    default boolean hasEmptyDisruptionBudget(ComponentState state) {
        return false;
    }

    default Promoter promoter() {
        return as(Promoter.class).orElse(Promoter.NONE);
    }

    default Scaler scaler() {
        return as(Scaler.class).orElse(Scaler.NONE);
    }

    default RestartHooks restartHooks() {
        return as(RestartHooks.class).orElse(RestartHooks.NONE);
    }

    default Optional<Poolable> poolable() {
        return as(Poolable.class);
    }

    /** Returns the check for data loss, or empty if the database cannot report its replication position. */
    default Optional<DataCheck> dataCheck() {
        return as(DataCheck.class);
    }

    /** Returns the check of a new image's server version, or empty if the version does not matter or cannot be determined. */
    default Optional<ImageCheck> imageCheck() {
        return as(ImageCheck.class);
    }

    /** Returns the means to promote a replica when the primary is gone, or empty if dbops cannot do that for this database. */
    default Optional<Failover> failover() {
        return as(Failover.class);
    }

    /** Returns the means to copy the cluster and to check a restore, or empty if dbops cannot do that for this database. */
    default Optional<Copyable> copyable() {
        return as(Copyable.class);
    }

    /** Returns the way to rebuild a replica, given how the members were just seen to replicate. */
    default Optional<Rebuilder> rebuilder(Topology topology) {
        return as(Rebuilder.class);
    }

    /** Returns the code that checks and applies the database's settings, or empty if unsupported. {@code running} may be an empty list. */
    default Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return Optional.empty();
    }

    private <T> Optional<T> as(Class<T> capability) {
        return Optional.of(this).filter(capability::isInstance).map(capability::cast);
    }

    /** Returns empty if the database's own switchover waits for the candidate to have every write. */
    default Optional<CatchUp> catchUp() {
        return Optional.empty();
    }
}
