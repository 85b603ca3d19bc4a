package dev.dbops.spi;

import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import java.util.Optional;

/** What a database must do when members are added or removed. */
public interface Scaler {
    Scaler NONE = new Scaler() {};

    /** Returns the reason that the database cannot run with this many members, or empty if it can. */
    default Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        return Optional.empty();
    }

    /** Adds or removes a member in the database's own membership list, before the replica count changes. */
    default void beforeScaling(ComponentState state, int from, int to) {}

    /** Whether the members that a scale-in to {@code replicas} would delete have already left the database's membership list. */
    default boolean removalBegun(ComponentState state, int replicas) {
        return false;
    }

    /** Finishes scaling, such as by promoting a new member. Called once the pods match the replica count, and repeated until it returns empty. */
    default Optional<Pending> afterScaling(ComponentState state) {
        return Optional.empty();
    }
}
