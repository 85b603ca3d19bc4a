package dev.dbops.spi;

import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;

/**
 * How one kind of database gives a replica a fresh copy. The caller sees to what all share: that the member is not the
 * primary, that a good copy and a quorum stay, and that {@link #discard} is not repeated once it has returned.
 */
public interface Rebuilder {
    /** Completes "copy the data afresh, by ...". */
    String means();

    /** Why it cannot be done for this member. Changes nothing. */
    Optional<String> obstacle(Replica replica);

    /**
     * Leaves the member with nothing to start from, or with a copy under way: either way it must no longer look healthy. After
     * a fault it is called again. It may end by starting the {@link Replica#workbench}, for which the caller then waits.
     */
    void discard(Replica replica);

    /** Whether the pod must go even if its database runs. One that does not run is always replaced, which spares it the kubelet's back-off. */
    default boolean needsNewPod() {
        return false;
    }

    /**
     * Called until the member is healthy, and does whatever it still needs, such as a vote. Returns how far the copy has come,
     * as the end of a sentence that begins with the member's name, or nothing if the database does not say.
     */
    Optional<String> followCopy(Site site, Pod primary, String member);

    /** For {@link #followCopy}. The total is 0 or less where it is unknown. */
    static String copied(long bytes, long total) {
        return "has copied " + (bytes >> 20) + " MiB"
                + (total > 0 ? " of " + (total >> 20) + " (" + Math.min(100, 100 * bytes / total) + "%)" : "");
    }
}
