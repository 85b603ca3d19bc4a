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
 * Rebuilds a replica from a fresh copy of the primary's data. The caller guarantees that the member is not the primary,
 * that a good copy and a quorum remain, and that {@link #discard} is not called again once it has returned.
 */
public interface Rebuilder {
    /** How the data is copied, such as "the clone plugin", for the name of the plan's step. Follows "by". */
    String means();

    /** Why this member cannot be rebuilt. Changes nothing. */
    Optional<Obstacle> obstacle(Replica replica);

    /**
     * Deletes the member's data, or starts a copy over it. Either way, the member must no longer appear healthy. It may
     * end by starting the {@link Replica#debugContainer}, which the caller then waits for.
     */
    void discard(Replica replica);

    /**
     * Whether to replace the pod even if its database is running. A pod whose database is not running is always
     * replaced, to skip the kubelet's back-off.
     */
    default boolean needsNewPod() {
        return false;
    }

    /**
     * Called repeatedly until the member is healthy. Performs any remaining step, such as promoting an etcd learner,
     * and returns the copy's progress if the database reports it.
     */
    Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member);

    /** The progress of a copy. Completes a sentence that starts with the member's name. */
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
     * The member to rebuild, as just observed, and the primary that it will copy from.
     *
     * @param key an idempotency key, the same for every attempt at this rebuild
     */
    record Replica(ComponentState state, Component seen, Pod pod, Pod primary, String key) {
        public String name() {
            return Pods.name(pod);
        }

        /** Whether the database container is running, and the pod is not marked as hung. */
        public boolean reachable() {
            return Pods.running(pod, seen.database().container()) && !Pods.markedHung(pod);
        }

        /** Derives this member's path or address from the primary's, since a broken member cannot be asked. */
        public String ownFormOf(String primaryValue) {
            return primaryValue.replaceAll(
                    "(?<![A-Za-z0-9])" + Pattern.quote(Pods.name(primary)) + "(?![A-Za-z0-9])",
                    Matcher.quoteReplacement(name()));
        }

        public DebugContainer debugContainer() {
            return new DebugContainer(state, pod, seen.database().container(), key);
        }
    }
}
