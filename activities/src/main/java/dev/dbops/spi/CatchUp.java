package dev.dbops.spi;

import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;

/**
 * Makes sure that a switchover's candidate has the primary's writes, for a database that would promote it regardless. A small
 * lag proves nothing: replication may have stalled a moment ago, or while the primary was idle.
 */
public interface CatchUp {
    /** Makes the primary write something for its replicas to receive, without changing any data. Best effort. */
    void advance(ComponentState state, Pod primary);

    /**
     * Waits a few seconds for the candidate to receive all that the primary has now. Returns what is missing, or empty if nothing is.
     *
     * @param mayGoUnchecked whether to return empty if dbops cannot log in
     */
    Optional<Pending> awaitReceived(ComponentState state, Pod primary, Pod candidate, boolean mayGoUnchecked);

    /**
     * Makes commits wait for the candidate, if the primary allows that, in case replication stalls between the last check and the
     * shutdown. This ends by itself, with the shutdown or after some seconds. Returns the way to end it sooner.
     */
    Runnable makeSynchronous(ComponentState state, Pod primary, Pod candidate);

    /** Returns whether a member was promoted with the last of what its predecessor wrote. */
    LastWrites lastWritesOn(ComponentState state, Pod promoted);

    enum LastWrites {
        PRESENT,
        MISSING,
        UNKNOWN
    }
}
