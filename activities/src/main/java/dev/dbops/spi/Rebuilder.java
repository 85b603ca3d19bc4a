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
 * Rebuilds a replica from a fresh copy of the primary's data. The caller guarantees that the member is not the primary, that a good copy and
 * a quorum remain, and that {@link #discard} is not called again once it has returned.
 */
public interface Rebuilder {
    /** Returns how the data is copied, such as "the clone plugin". The plan shows it as "copy the data again, by the clone plugin". */
    String means();

    /** Returns the reason that the replica cannot be rebuilt, or empty if it can. Changes nothing. */
    Optional<Obstacle> obstacle(Replica replica);

    /**
     * Deletes the replica's data, or starts overwriting it with a copy. Afterwards, the replica must no longer appear healthy. If this
     * method starts the {@link Replica#debugContainer}, the caller waits for that container to finish.
     */
    void discard(Replica replica);

    /**
     * Whether a rebuild must replace the replica's pod even if its database is running. A pod whose database is not running is always
     * replaced, to skip the kubelet's restart back-off.
     */
    default boolean needsNewPod() {
        return false;
    }

    /**
     * Called repeatedly until the member is healthy. Performs any remaining step, such as promoting an etcd learner,
     * and returns the copy's progress if the database reports it.
     */
    Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member);

    /** The progress of a replica's rebuild, as text to print after the pod's name, such as "has copied 10 MiB". */
    record CopyProgress(String text) {
        /** Describes progress in MiB. Pass 0 or less as {@code total} if the total size is unknown. */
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

        /** Whether the database container is running, and the user has not annotated the pod with dbops.dev/hung=true. */
        public boolean reachable() {
            return Pods.running(pod, seen.database().container()) && !Pods.markedHung(pod);
        }

        /** Replaces the primary's pod name with the replica's in a path or URL, because a broken replica cannot report its own values. */
        public String ownFormOf(String primaryValue) {
            return formOf(primaryValue, primary, pod);
        }

        public static String formOf(String primaryValue, Pod primary, Pod replica) {
            return primaryValue.replaceAll(
                    "(?<![A-Za-z0-9])" + Pattern.quote(Pods.name(primary)) + "(?![A-Za-z0-9])",
                    Matcher.quoteReplacement(Pods.name(replica)));
        }

        public DebugContainer debugContainer() {
            return new DebugContainer(state, pod, seen.database().container(), key);
        }
    }
}
