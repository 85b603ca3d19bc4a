package dev.dbops.node;

import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An attempt to evict a pod. {@code gracePeriodSeconds} is null if the evictor leaves it to the pod. */
public record EvictionRequest(
        String namespace, String pod, @Nullable Long gracePeriodSeconds) {

    /** How long after the end of the grace period a slow kubelet may still be killing the containers. */
    private static final Duration TIME_TO_KILL = Duration.ofSeconds(30);

    /**
     * Whether this would shorten a shutdown that is under way. A grace period of 0 also removes the pod at once, so that its successor starts on
     * the volume while the old server still runs.
     */
    boolean cutsShort(Pod target, Instant now) {
        ObjectMeta meta = target.getMetadata();
        return gracePeriodSeconds != null
                && Pods.terminating(target)
                && meta.getDeletionGracePeriodSeconds() != null
                && gracePeriodSeconds < meta.getDeletionGracePeriodSeconds()
                && now.isBefore(Instant.parse(meta.getDeletionTimestamp()).plus(TIME_TO_KILL));
    }
}
