package dev.dbops.spi;

import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import java.util.Optional;

/** What a database must do when members are added or removed. */
public interface Scaler {
    Scaler NONE = new Scaler() {};

    /** Why the database cannot be given this many members. */
    default Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        return Optional.empty();
    }

    /** Called before the count goes from one size to the next, to add or remove a member where the database keeps a list. */
    default void beforeScaling(ComponentState state, int from, int to) {}

    /** Whether the database no longer counts the members beyond this number, though their pods are still wanted. */
    default boolean removalBegun(ComponentState state, int replicas) {
        return false;
    }

    /** Called once the pods match the count, and again until it has nothing left to wait for, which it returns. */
    default Optional<Pending> afterScaling(ComponentState state) {
        return Optional.empty();
    }
}
