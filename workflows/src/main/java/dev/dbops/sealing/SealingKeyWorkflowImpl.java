package dev.dbops.sealing;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.sealing.Sealed.SealingKey;
import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Reads or creates a namespace's encryption key in an activity, and returns the public key. */
public final class SealingKeyWorkflowImpl implements SealingKeyWorkflow {
    @Override
    public SealingKey run(ClusterRef cluster) {
        return Stubs.of(SealingActivities.class, "get the public key", Duration.ofMinutes(1))
                .sealingKey(cluster);
    }
}
