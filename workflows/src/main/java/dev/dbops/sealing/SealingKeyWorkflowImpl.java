package dev.dbops.sealing;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.sealing.Sealed.SealingKey;
import dev.dbops.temporal.Stubs;
import java.time.Duration;

/** Reads or creates the key in an activity. */
public final class SealingKeyWorkflowImpl implements SealingKeyWorkflow {
    @Override
    public SealingKey run(ClusterRef cluster) {
        return Stubs.of(SealingActivities.class, "get the public key", Duration.ofMinutes(1))
                .sealingKey(cluster);
    }
}
