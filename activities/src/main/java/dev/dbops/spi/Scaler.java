package dev.dbops.spi;

import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import java.util.Optional;

/** What a database must do when members are added or removed. */
public interface Scaler {
    Scaler NONE = new Scaler() {};

    /** Why the database cannot run with this many members. */
    default Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        return Optional.empty();
    }

    /** Adds or removes a member in the database's own membership list, before the replica count changes. */
    default void beforeScaling(ComponentState state, int from, int to) {}

    /** Whether the members beyond this count have already left the database's membership, though their pods remain. */
    default boolean removalBegun(ComponentState state, int replicas) {
        return false;
    }

    /** Called once the pods match the replica count, and again until it returns empty. */
    default Optional<Pending> afterScaling(ComponentState state) {
        return Optional.empty();
    }
}
