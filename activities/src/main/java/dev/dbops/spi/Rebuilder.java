package dev.dbops.spi;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Obstacle;
import dev.dbops.component.ComponentState;
import dev.dbops.component.DebugContainer;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How one kind of database gives a replica a fresh copy. The caller sees to what all share: that the member is not the
 * primary, that a good copy and a quorum stay, and that {@link #discard} is not repeated once it has returned.
 */
public interface Rebuilder {
    /** Completes "copy the data afresh, by ...". */
    String means();

    /** Why it cannot be done for this member. Changes nothing. */
    Optional<Obstacle> obstacle(Replica replica);

    /**
     * Leaves the member with nothing to start from, or with a copy under way: either way it must no longer look healthy. After
     * a fault it is called again. It may end by starting the {@link Replica#debugContainer}, for which the caller then waits.
     */
    void discard(Replica replica);

    /** Whether the pod must go even if its database runs. One that does not run is always replaced, which spares it the kubelet's back-off. */
    default boolean needsNewPod() {
        return false;
    }

    /** Called until the member is healthy. Does whatever the member still needs, such as promoting a learner, and reports the copy's progress if the database tells it. */
    Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member);

    /** How far a copy has come, as the end of a sentence that begins with the member's name. */
    record CopyProgress(String text) {
        /** The total is 0 or less where it is unknown. */
        public static CopyProgress ofBytes(long bytes, long total) {
            return new CopyProgress("has copied " + (bytes >> 20) + " MiB"
                    + (total > 0 ? " of " + (total >> 20) + " (" + Math.min(100, 100 * bytes / total) + "%)" : ""));
        }

        @Override
        public String toString() {
            return text;
        }
    }

    /**
     * A member that is to be rebuilt, as it was just seen, and the primary that it will copy.
     *
     * @param key the same for every attempt at this rebuild
     */
    record Replica(ComponentState state, Component seen, Pod pod, Pod primary, String key) {
        public String name() {
            return Pods.name(pod);
        }

        /** Whether the database's container runs, and nobody has said that it hangs. */
        public boolean reachable() {
            return Pods.running(pod, seen.database().container()) && !Pods.markedHung(pod);
        }

        /** What the member has for one of the primary's paths or addresses, since it may be unable to say. */
        public String ownFormOf(String primarys) {
            return primarys.replaceAll(
                    "(?<![A-Za-z0-9])" + Pattern.quote(Pods.name(primary)) + "(?![A-Za-z0-9])",
                    Matcher.quoteReplacement(name()));
        }

        public DebugContainer debugContainer() {
            return new DebugContainer(state, pod, seen.database().container(), key);
        }
    }
}
