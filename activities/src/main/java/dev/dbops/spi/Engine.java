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
 * <p>Only {@link #identity}, {@link #observe} and {@link #survey} are required. Override a capability, such as {@link
 * #promoter} or {@link #settingsDriver}, to support the operations that need it.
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
     * Whether {@link #observe} may fall back to role-blind, for members that replicate in a way the engine does not
     * know. Under an operator that knows the roles, such an engine only observes, and the operator acts.
     */
    default boolean mayFallBack() {
        return false;
    }

    /** Whether the pods hold data that must not be lost. */
    default boolean holdsState(ComponentState state) {
        return true;
    }

    /**
     * Asks each running member for its role, health and lag. Called at every poll, so it must be fast. Reports a member
     * that does not respond as {@link MemberState#unresponsive}, instead of throwing.
     */
    DatabaseState observe(ComponentState state);

    /**
     * Gathers the slower facts from which hazards are derived: where each member's data is stored, what blocks writes,
     * what only the primary has, and what would delay a promotion. Reports data as unsaved if it cannot tell.
     */
    Survey survey(ComponentState state, Component seen);

    /** Why these members must not go down yet, such as for quorum. The caller checks whether one is the primary. */
    default Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        return Disruption.whyNotDown(seen, going);
    }

    /** Whether the PodDisruptionBudget is an operator's own and sets no limit, which the survey then reports. */
    default boolean hasEmptyDisruptionBudget(ComponentState state) {
        return false;
    }

    default Promoter promoter() {
        return Promoter.NONE;
    }

    default Scaler scaler() {
        return Scaler.NONE;
    }

    default RestartHooks restartHooks() {
        return RestartHooks.NONE;
    }

    /** Empty if PgBouncer cannot be used with this database. */
    default Optional<Poolable> poolable() {
        return Optional.empty();
    }

    /** Empty if the database cannot report how far its data has got. */
    default Optional<DataCheck> dataCheck() {
        return Optional.empty();
    }

    /** Empty if an image's server version does not matter, or cannot be determined. */
    default Optional<ImageCheck> imageCheck() {
        return Optional.empty();
    }

    /** Empty if a replica cannot be rebuilt from the primary. */
    default Optional<Rebuilder> rebuilder() {
        return Optional.empty();
    }

    /** Empty if the database cannot check or report its settings. The list of running members may be empty. */
    default Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return Optional.empty();
    }
}
