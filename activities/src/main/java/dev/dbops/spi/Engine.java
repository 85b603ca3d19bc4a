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
 * One kind of database, as recognised for one component. It reaches the database only through the Kubernetes API, and
 * its credentials stay in the pod. Any method may be called again after a fault, so each looks before it writes.
 */
public interface Engine {
    /** The name where there is none. */
    String NONE = "none";

    /** What it is called, how its members relate, and the container that runs the database. */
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

    /** Whether only its members can show that it fits. An operator that knows the roles itself does without such an engine. */
    default boolean mayFallBack() {
        return false;
    }

    /** Whether its pods hold anything that matters. */
    default boolean holdsState(ComponentState state) {
        return true;
    }

    /** Asks each running member. One that does not answer is reported as silent, not thrown about. */
    DatabaseState observe(ComponentState state);

    /**
     * Asks where each member's data is, what stops writes, what only the primary has, and what would slow a promotion. What it
     * cannot tell of a member's data, it reports as unsaved.
     */
    Survey survey(ComponentState state, Component seen);

    /** Why these members may not go down just now, if they may not. Whether one of them is the primary is the caller's concern. */
    default Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        return Disruption.obstacle(seen, going).map(Pending::new);
    }

    /** Whether the members' budget is an operator's own, and states no limit. Its survey then declares that as a hazard. */
    default boolean hasEmptyBudget(ComponentState state) {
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

    /** Empty where PgBouncer cannot stand in front of it. */
    default Optional<Poolable> poolable() {
        return Optional.empty();
    }

    /** Empty where the database cannot be asked what it holds. */
    default Optional<DataCheck> dataCheck() {
        return Optional.empty();
    }

    /** Empty where the version in an image does not matter, or cannot be asked. */
    default Optional<ImageCheck> imageCheck() {
        return Optional.empty();
    }

    /** Empty where a replica cannot be given a fresh copy. */
    default Optional<Rebuilder> rebuilder() {
        return Optional.empty();
    }

    /** What it knows of its settings, if anything, given the members that run. */
    default Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return Optional.empty();
    }
}
