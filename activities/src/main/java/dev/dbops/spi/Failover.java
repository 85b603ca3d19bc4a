package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survivors;
import dev.dbops.component.ComponentState;
import dev.dbops.failover.FreshCopy;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;

/**
 * Promotes a replica when the primary is gone. The caller does the fencing, the same way for every database: before {@link #promote}, it has
 * stopped every member other than the candidate and its followers, and keeps them from starting.
 */
public interface Failover {
    /** Asks the members of a database that has no primary for their positions. Changes nothing. */
    Survivors survivors(ComponentState state, Component seen);

    /** Returns the member's entry in the database's own configuration, if {@link #promote} removes it. It must hold no secret. */
    default Optional<String> membership(ComponentState state, Pod candidate, String member) {
        return Optional.empty();
    }

    /** Takes the next step towards making the candidate the primary. Called repeatedly until it returns empty. */
    Optional<Pending> promote(ComponentState state, Pod candidate, List<String> followers);

    /** Takes the next step towards making the member replicate from the primary. Called repeatedly until it returns empty. */
    default Optional<Pending> follow(ComponentState state, Pod primary, Member member) {
        return member.replicating() ? Optional.empty() : Pending.of(member.condition());
    }

    /** Returns the reason that a fenced member must not start again. {@code diverged} means that it may have writes which the primary lacks. */
    default Optional<Obstacle> rejoinObstacle(ComponentState state, Pod primary, boolean diverged) {
        return Optional.empty();
    }

    /**
     * Puts back an entry that {@link #membership} returned. Until the member {@code follows} the primary it must get no vote, or its crash would cost
     * the primary its majority.
     */
    default void readmit(ComponentState state, Pod primary, String membership, boolean follows) {}

    default FreshCopy freshCopy() {
        return FreshCopy.NEVER;
    }
}
